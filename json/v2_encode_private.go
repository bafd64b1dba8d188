//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"bytes"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"reflect"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The API of a jsontext.Encoder reaches a place in a document only by writing all that comes
// before it, and gives out its text only when it chooses to. Three private fields spare that.
// They are found by name and tried out once. If that fails, as it may with a later Go, the
// standard library gets whole calls instead of single values.

// encoderFields are those fields of one Encoder.
type encoderFields struct {
	unflushed *[]byte
	offset    *int64  // in the output, of the first of those bytes
	tokens    *uint64 // its low bits count the names and values in the innermost container
}

type encoderOffsets struct{ unflushed, offset, tokens uintptr }

func (o *encoderOffsets) of(enc *jsontext.Encoder) encoderFields {
	p := mem.PointerTo(enc)
	return encoderFields{mem.As[[]byte](p.Add(o.unflushed)), mem.As[int64](p.Add(o.offset)), mem.As[uint64](p.Add(o.tokens))}
}

// privateFields returns nil unless the fields exist and have the effects that are relied on.
var privateFields = sync.OnceValue(func() *encoderOffsets {
	var out bytes.Buffer
	enc := jsontext.NewEncoder(&out)
	find := func(want reflect.Type, path ...string) (offset uintptr, ok bool) {
		v := reflect.ValueOf(enc).Elem()
		start := v.UnsafeAddr()
		for _, name := range path {
			if v.Kind() != reflect.Struct {
				return 0, false
			}
			v = v.FieldByName(name)
		}
		if !v.IsValid() || v.Kind() != want.Kind() || !v.Type().ConvertibleTo(want) {
			return 0, false
		}
		offset = v.UnsafeAddr() - start
		return offset, offset < reflect.TypeFor[jsontext.Encoder]().Size()
	}
	unflushed, ok1 := find(reflect.TypeFor[[]byte](), "s", "Buf")
	offset, ok2 := find(reflect.TypeFor[int64](), "s", "baseOffset")
	tokens, ok3 := find(reflect.TypeFor[uint64](), "s", "Tokens", "Last")
	if !ok1 || !ok2 || !ok3 || enc.WriteToken(jsontext.BeginArray) != nil {
		return nil
	}
	offsets := &encoderOffsets{unflushed, offset, tokens}
	fields := offsets.of(enc)
	*fields.unflushed = append(*fields.unflushed, "1,2"...)
	*fields.offset += 100
	*fields.tokens += 2
	if enc.StackPointer() != "/1" || enc.OutputOffset() != 104 || enc.WriteToken(jsontext.EndArray) != nil || out.String() != "[1,2]\n" {
		return nil
	}
	return offsets
})

func canEncodeInPlace() bool { return privateFields() != nil }

// marshalOptions are the options that the standard Marshal sets for itself, which have no
// function of their own. One keeps a newline from following the value.
var marshalOptions = sync.OnceValue(func() stdv2.Options {
	var spy optionSpy
	_, _ = stdv2.Marshal([]any{(*encoderSpy)(&spy), &spy}) // neither method fails
	return spy.options
})

// An optionSpy reads the options once the method that got the Encoder has returned, since one
// more is set during that.
type (
	optionSpy struct {
		enc     *jsontext.Encoder
		options stdv2.Options
	}
	encoderSpy optionSpy
)

func (s *encoderSpy) MarshalJSONTo(enc *jsontext.Encoder) error {
	s.enc = enc
	return enc.WriteToken(jsontext.Null)
}

func (s *optionSpy) MarshalText() ([]byte, error) {
	s.options = stdv2.JoinOptions(s.enc.Options())
	return nil, nil
}
