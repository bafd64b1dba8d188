package json

import (
	"bytes"
	std "encoding/json"
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

// The reference implementation is the toolchain's encoding/json. It produces every error,
// and it handles these rare constructs, which keeps them out of the hot loops.
//
// In both directions:
//   - types with MarshalJSONTo or UnmarshalJSONFrom, except for Number (Go 1.27)
//   - structs with a tag that has the embed option, an option that is not
//     all letters, such as case:ignore, or quotes or backslashes (Go 1.27)
//   - structs that give a name to an embedded, unexported type with methods
//   - maps whose keys are not strings, integers, or text by a method; a key
//     that is a pointer or an interface counts as none of these
//
// When encoding:
//   - interface types that include a marshaling method
//
// When decoding:
//   - unnamed structs with unmarshaling methods, and named pointers to any
//     type with such methods
//   - structs that embed a pointer to an unexported struct
//   - map keys that have UnmarshalJSON as well as UnmarshalText
//   - the string option on a type with unmarshaling methods, or (Go 1.27) on
//     a pointer to anything but a scalar
//
// A type with any of those in it goes to encoding/json whole, since a method or an error
// may depend on its position in the document. If an interface hides such a type until a
// user's method may have run, encoding/json gets that value alone. A value with MarshalJSONTo
// or UnmarshalJSONFrom is done in place instead, as encode_inplace.go and decode_inplace.go
// describe, unless it has the string option.
//
// encoding/json knows nothing of Config.Conversions. Where there are any, such a type
// is refused if it has a converted type or an interface in it.
//
// When decoding, these go to it alone:
//   - the string option on a string, or around anything but a plain literal
//   - a time with an escape in it, or the integer map key "null"
//
// And Indent with a prefix or indent that is not blank.
//
// Package json/v2 has encoding/json/v2 for its reference. When encoding, that gets a whole call
// with an option that writeFlags lacks, and these values in place:
//   - types with MarshalJSONTo, those that WithMarshalers matches, and those that it refuses
//   - structs with the string option on anything but a number, a pointer to one, or a type
//     with MarshalJSON or a text method
//   - structs that give a name to an embedded, unexported type
//   - what holds little else but such values; see isMostlyInPlace
//   - structs with an embedded map or raw value whose names may clash with a field's
//   - maps whose keys are not strings, integers, or text by a method with a value receiver
//   - maps with a key that is not UTF-8, where that is allowed
//
// The list for decoding is in v2_decode_reference.go.

func noteReferenceCall() {
	if hook := jsonrules.ReferenceHook; hook != nil {
		hook()
	}
}

func referenceMarshal(v any, escapeHTML bool) ([]byte, error) {
	noteReferenceCall()
	var out bytes.Buffer
	enc := std.NewEncoder(&out)
	enc.SetEscapeHTML(escapeHTML)
	err := enc.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// referenceUnmarshal requires that data is valid, unless config has neither
// UseNumber nor DisallowUnknownFields.
func referenceUnmarshal(data []byte, v any, config *Config) error {
	noteReferenceCall()
	if !config.UseNumber && !config.DisallowUnknownFields {
		return std.Unmarshal(data, v)
	}
	dec := std.NewDecoder(bytes.NewReader(data))
	if config.UseNumber {
		dec.UseNumber()
	}
	if config.DisallowUnknownFields {
		dec.DisallowUnknownFields()
	}
	return dec.Decode(v)
}

// referenceValue decodes one valid value, not null, as if it were within a larger one, and
// tells whether encoding/json would then stop or go on. Offsets and paths in its errors
// count from the array that it puts around the value: two pointers to the target, of which
// a null clears the second if it goes on.
func referenceValue(text string, pointer any, config *Config) (stops bool, err error) {
	target := reflect.ValueOf(pointer)
	pair := reflect.New(reflect.ArrayOf(2, target.Type())).Elem()
	pair.Index(0).Set(target)
	pair.Index(1).Set(target)
	err = referenceUnmarshal([]byte("["+text+",null]"), pair.Addr().Interface(), config)
	return !pair.Index(1).IsNil(), err
}

var errDisagreement = errors.New("json: internal error: encoding/json accepts what this package refused")

// depthError returns encoding/json's error for a bracket, at an offset, that nests too deeply.
func depthError(offset int) error {
	err := referenceUnmarshal(bytes.Repeat([]byte("["), fault.MaxDepth+1), new(any), &Config{})
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		syntax.Offset = int64(offset) + 1
	}
	return err
}

// An outcome is what a user's method returned. The stubs below repeat it to encoding/json,
// which then builds the error without running that method again.
type outcome struct {
	text []byte
	err  error
}

type (
	jsonStub   struct{ outcome }
	textStub   struct{ outcome }
	appendStub struct{ outcome }
)

func (s *jsonStub) MarshalJSON() ([]byte, error)        { return s.text, s.err }
func (s *jsonStub) UnmarshalJSON([]byte) error          { return s.err }
func (s *textStub) MarshalText() ([]byte, error)        { return s.text, s.err }
func (s *textStub) UnmarshalText([]byte) error          { return s.err }
func (s *appendStub) AppendText([]byte) ([]byte, error) { return s.text, s.err }
