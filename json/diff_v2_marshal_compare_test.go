//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"encoding"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// fastWriteOptions are those that encoding implements, or that do not concern it.
var fastWriteOptions = []func(bool) stdv2.Options{
	jsontext.AllowDuplicateNames, jsontext.AllowInvalidUTF8, jsontext.EscapeForHTML, jsontext.EscapeForJS,
	jsontext.PreserveRawStrings, jsontext.Multiline, jsontext.SpaceAfterColon, jsontext.SpaceAfterComma,
	stdv2.StringifyNumbers, stdv2.FormatNilSliceAsNull, stdv2.FormatNilMapAsNull, stdv2.OmitZeroStructFields,
	stdv2.MatchCaseInsensitiveNames, stdv2.RejectUnknownMembers,
	std.FormatByteArrayAsArray, std.FormatDurationAsNano, std.OmitEmptyWithLegacySemantics,
	std.MatchCaseSensitiveDelimiter, std.MergeWithLegacySemantics, std.UnmarshalArrayFromAnyLength,
	std.ParseBytesWithLooseRFC4648, std.ParseTimeWithLooseRFC3339,
	func(bool) stdv2.Options { return jsontext.WithIndent("  ") },
	func(bool) stdv2.Options { return jsontext.WithIndentPrefix("\t ") },
}

var slowWriteOptions = []stdv2.Options{
	jsontext.CanonicalizeRawInts(true), jsontext.CanonicalizeRawFloats(true), jsontext.ReorderRawObjects(true),
	std.CallMethodsWithLegacySemantics(true), std.FormatBytesWithLegacySemantics(true), std.StringifyWithLegacySemantics(true),
	std.ReportErrorsWithLegacySemantics(true), std.DefaultOptionsV1(),
	stdv2.WithMarshalers(stdv2.MarshalFunc(func(bool) ([]byte, error) { return []byte(`"foreign"`), nil })),
}

// logPlace logs all that a method can learn of where it is.
func logPlace(who string, e *jsontext.Encoder) {
	place := []any{e.StackPointer(), e.OutputOffset()}
	for i := range e.StackDepth() + 1 {
		kind, length := e.StackIndex(i)
		place = append(place, kind, length)
	}
	for _, option := range append(fastWriteOptions[:13:13], stdv2.Deterministic, std.ReportErrorsWithLegacySemantics) {
		on, given := stdv2.GetOption(e.Options(), option)
		place = append(place, on, given)
	}
	called(who, place)
}

func placeFunc[T any](write func(*jsontext.Encoder) error) *jsonv2.Marshalers {
	return jsonv2.MarshalToFunc(func(e *jsontext.Encoder, _ T) error {
		logPlace("func for "+reflect.TypeFor[T]().String(), e)
		return write(e)
	})
}

func declineWriting(*jsontext.Encoder) error { return errors.ErrUnsupported }

var writeFuncs = []*jsonv2.Marshalers{
	placeFunc[int16](func(e *jsontext.Encoder) error { return e.WriteToken(jsontext.Null) }),
	placeFunc[*float64](func(e *jsontext.Encoder) error { return e.WriteValue([]byte(`{ "f": [1, {}] }`)) }),
	placeFunc[string](declineWriting), placeFunc[[]any](declineWriting), placeFunc[any](declineWriting),
	placeFunc[encoding.TextMarshaler](declineWriting), placeFunc[**int](declineWriting), placeFunc[uint8](declineWriting),
	placeFunc[time.Time](func(*jsontext.Encoder) error { return errUser }),
	jsonv2.MarshalFunc(func(b bool) ([]byte, error) { return []byte(map[bool]string{true: `""`, false: `[ 0 ]`}[b]), nil }),
	jsonv2.MarshalFunc(func(d time.Duration) ([]byte, error) { return quote(d.String()), nil }),
}

// A writeCase is the options of a comparison of json/v2 with encoding/json/v2.
type writeCase struct {
	options []stdv2.Options
	slow    bool // one of them is for the reference, or has functions that it calls
}

func randomWriteCase(r enginetest.Rand) (c writeCase) {
	if r.Chance(30) {
		return c
	}
	c.options = append(c.options, stdv2.Deterministic(r.Chance(85)))
	for range r.IntN(4) {
		c.options = append(c.options, enginetest.Pick(r, fastWriteOptions...)(r.Chance(85)))
	}
	switch {
	case r.Chance(4):
		c.options, c.slow = append(c.options, enginetest.Pick(r, slowWriteOptions...)), true
	case r.Chance(20):
		funcs := jsonv2.JoinMarshalers(enginetest.Pick(r, writeFuncs...), enginetest.Pick(r, nil, enginetest.Pick(r, writeFuncs...)))
		c.options, c.slow = append(c.options, jsonv2.WithMarshalers(funcs)), true
	}
	return c
}

func (c writeCase) has(option func(bool) stdv2.Options) bool {
	on, _ := stdv2.GetOption(stdv2.JoinOptions(c.options...), option)
	return on
}

// observeWrite adds to an outcome the fields of v2's errors.
func observeWrite(f func() ([]byte, error)) outcome {
	var fields string
	o := observe(func() ([]byte, error) {
		out, err := f()
		for link := err; link != nil; link = errors.Unwrap(link) {
			switch e := link.(type) { //nolint:errorlint // Each link of the chain is examined in turn.
			case *stdv2.SemanticError:
				fields += fmt.Sprintf(" {%d %q %v}", e.ByteOffset, e.JSONPointer, e.GoType)
			case *jsontext.SyntacticError:
				fields += fmt.Sprintf(" {%d %q}", e.ByteOffset, e.JSONPointer)
			}
		}
		return out, err
	})
	o.err += fields
	return o
}

// A writeAPI is the functions of one of the two packages.
type writeAPI struct {
	marshal func(any, ...stdv2.Options) ([]byte, error)
	append  func([]byte, any, ...stdv2.Options) ([]byte, error)
	write   func(io.Writer, any, ...stdv2.Options) error
	encode  func(*jsontext.Encoder, any, ...stdv2.Options) error
}

var (
	ourWriteAPI      = writeAPI{jsonv2.Marshal, jsonv2.Append, jsonv2.MarshalWrite, jsonv2.MarshalEncode}
	standardWriteAPI = writeAPI{stdv2.Marshal, func(dst []byte, v any, options ...stdv2.Options) ([]byte, error) {
		text, err := stdv2.Marshal(v, options...)
		if err != nil {
			return dst, err
		}
		return append(dst, text...), nil
	}, stdv2.MarshalWrite, stdv2.MarshalEncode}
)

type writeCall struct {
	name string
	call func(writeAPI, any, []stdv2.Options) ([]byte, error)
}

// writeCalls are the ways to encode a value. Those on a jsontext.Encoder may always use the reference.
var writeCalls = []writeCall{
	{"Marshal", func(api writeAPI, v any, o []stdv2.Options) ([]byte, error) { return api.marshal(v, o...) }},
	{"Append", func(api writeAPI, v any, o []stdv2.Options) ([]byte, error) {
		return api.append(append(make([]byte, 0, 4096), ' '), v, o...)
	}},
	{"MarshalWrite", func(api writeAPI, v any, o []stdv2.Options) ([]byte, error) {
		var out strings.Builder
		if err := api.write(&out, v, o...); err != nil {
			return nil, err // how much has been written by then is open
		}
		return []byte(out.String()), nil
	}},
	{"MarshalEncode", func(api writeAPI, v any, o []stdv2.Options) ([]byte, error) {
		var out bytes.Buffer
		e := jsontext.NewEncoder(&out, o...)
		err := api.encode(e, v)
		logPlace("after", e)
		return out.Bytes(), err
	}},
	{"MarshalEncode within", func(api writeAPI, v any, o []stdv2.Options) ([]byte, error) {
		var out strings.Builder
		e := jsontext.NewEncoder(&out)
		err := errors.Join(e.WriteToken(jsontext.BeginObject), e.WriteToken(jsontext.String("a")))
		if err == nil {
			err = api.encode(e, v, o...)
		}
		logPlace("after", e)
		called("closing", fmt.Sprint(e.WriteToken(jsontext.EndObject)))
		return []byte(out.String()), err
	}},
}

// compareWrites makes every call with both packages.
func (c writeCase) compareWrites(tally *counts, v any) error {
	return c.compareCalls(tally, v, writeCalls...)
}

func (c writeCase) compareCalls(tally *counts, v any, ways ...writeCall) error {
	facts := writeFacts{writeCase: c, seen: map[any]bool{}}
	facts.inspect(reflect.ValueOf(v))
	for _, way := range ways {
		got := observeWrite(func() ([]byte, error) { return way.call(ourWriteAPI, v, c.options) })
		want := observeWrite(func() ([]byte, error) { return way.call(standardWriteAPI, v, c.options) })
		if facts.manyKeys && !c.has(stdv2.Deterministic) {
			got, want = got.inAnyOrder(), want.inAnyOrder()
		} else if facts.manyKeys && (c.slow || facts.rare) {
			got, want = got.withKeysInAnyOrder(), want.withKeysInAnyOrder()
		}
		var err error
		if strings.HasPrefix(way.name, "MarshalEncode") {
			if facts.manyKeys && want.err != "" { // the order in which keys were tried decides when an Encoder flushes
				got.output, want.output = "", ""
			}
			err = got.differs(want)
		} else {
			err = tally.compare(got, want, v == nil || c.slow || facts.rare)
		}
		if err != nil {
			return fmt.Errorf("%s of %.1500s with %+v: %w", way.name, fmt.Sprintf("%T", v), stdv2.JoinOptions(c.options...), err)
		}
	}
	return nil
}

// withKeysInAnyOrder allows for the reference, which writes the keys of a map before it sorts them.
func (o outcome) withKeysInAnyOrder() outcome {
	if slices.Sort(o.calls); o.err != "" {
		o.calls = nil
	}
	return o
}

// inAnyOrder keeps what does not depend on the order of maps.
func (o outcome) inAnyOrder() outcome {
	if o.err != "" {
		return outcome{err: "some error"}
	}
	sorted := jsontext.Value(o.output)
	err := sorted.Format(jsontext.ReorderRawObjects(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
	return outcome{output: fmt.Sprint(len(o.output), len(o.calls), err, string(sorted)), handoffs: o.handoffs}
}

// writeFacts are what a comparison must know of its value. They restate the list in
// reference.go of what json/v2 may hand over, and share no code with the library.
type writeFacts struct {
	writeCase
	seen           map[any]bool
	rare, manyKeys bool
}

func (f *writeFacts) inspect(v reflect.Value) {
	if !v.IsValid() {
		return
	}
	if !f.seen[v.Type()] {
		f.seen[v.Type()] = true
		f.rare = f.rare || slices.ContainsFunc(reachable(reflect.New(v.Type()).Interface()), f.isRare)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		visit := [3]any{v.Type(), v.UnsafePointer(), v.Kind() == reflect.Slice && v.Len() > 1}
		if f.seen[visit] {
			return
		}
		f.seen[visit] = true
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		f.inspect(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			f.inspect(field)
		}
	case reflect.Map:
		f.manyKeys = f.manyKeys || v.Len() > 1
		for key, elem := range maps.Collect(v.Seq2()) {
			f.rare = f.rare || key.Kind() == reflect.String && !utf8.ValidString(key.String())
			f.inspect(elem)
		}
	case reflect.Slice, reflect.Array:
		for _, elem := range v.Seq2() {
			f.inspect(elem)
		}
	}
}

func (f *writeFacts) isRare(t reflect.Type) bool {
	isNumber := func(t reflect.Type) bool {
		return t == reflect.TypeFor[std.Number]() || reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		return !f.has(std.FormatDurationAsNano)
	case kind == reflect.Pointer || kind == reflect.Interface || t == reflect.TypeFor[std.Number]():
		return false
	case hasMethod(t, "MarshalJSONTo") || slices.Contains(unsupported, t):
		return true
	case hasMethod(t, "MarshalJSON", "MarshalText", "AppendText"):
		return false
	case kind == reflect.Map:
		key := t.Key()
		isText := key.Implements(reflect.TypeFor[encoding.TextMarshaler]())
		return hasMethod(key, "MarshalJSON", "MarshalJSONTo") || key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface ||
			!isText && (hasMethod(key, "MarshalText", "AppendText") || key.Kind() != reflect.String && !isInteger(key))
	case kind != reflect.Struct:
		return false
	}
	// A struct that encoding/json/v2 refuses makes it fail even on an object without members.
	return stdv2.Unmarshal([]byte("{}"), reflect.New(t).Interface()) != nil || slices.ContainsFunc(visibleFields(t), func(field reflect.StructField) bool {
		base, options := field.Type, optionsOf(field)
		if base.Kind() == reflect.Pointer {
			base = base.Elem()
		}
		return isQuoted(field) && !isNumber(base) || !field.IsExported() && field.Tag != "" ||
			slices.Contains(options, "embed") && base.Kind() != reflect.Struct
	})
}
