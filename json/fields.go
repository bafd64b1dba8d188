package json

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

var (
	marshaler       = reflect.TypeFor[Marshaler]()
	unmarshaler     = reflect.TypeFor[Unmarshaler]()
	textMarshaler   = reflect.TypeFor[encoding.TextMarshaler]()
	textAppender    = reflect.TypeFor[encoding.TextAppender]()
	textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()

	numberType = reflect.TypeFor[Number]()
	rawType    = reflect.TypeFor[RawMessage]()
	timeType   = reflect.TypeFor[time.Time]()
)

// implements reports whether t has the interface's methods, counting those of *t if t is
// addressable. Interfaces that this dialect ignores are never implemented.
func implements(t reflect.Type, addressable bool, iface reflect.Type) bool {
	if iface == nil || iface == textAppender && !v2 {
		return false
	}
	return t.Implements(iface) || addressable && reflect.PointerTo(t).Implements(iface)
}

func encodesItself(t reflect.Type, addressable bool) bool {
	return implements(t, addressable, marshaler) || implements(t, addressable, marshalerTo) ||
		encodesAsText(t, addressable)
}

func encodesAsText(t reflect.Type, addressable bool) bool {
	return implements(t, addressable, textMarshaler) || implements(t, addressable, textAppender)
}

func decodesItself(t reflect.Type) bool {
	return implements(t, true, unmarshaler) || implements(t, true, unmarshalerFrom) ||
		implements(t, true, textUnmarshaler)
}

// A field is a struct field as the json tag describes it.
type field struct {
	typeinfo.Field
	omitEmpty, omitZero bool
	quoted              bool // the string option, on a type that it applies to
	stringTag           bool // that option, on any type
	nullInQuotes        bool // it is on another pointer, which encoding/json v2 then sets nil for "null"
}

// structFields returns the fields of t, or false if only encoding/json knows
// what its tags mean.
func structFields(t reflect.Type, conversions conversion.Set) (fields []field, ok bool) {
	ok = true
	found := typeinfo.Fields(t, conversions.Namer(func(sf reflect.StructField) (name string, hidden bool) {
		if isHidden(sf) {
			return "", true
		}
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		if v2 {
			ok = ok && plainV2Tag(name, options)
			name = replaceInvalid(name)
		} else if strings.ContainsFunc(name, barredFromName) {
			name = ""
		}
		return name, false
	}))
	for _, f := range found {
		options := strings.Split(f.Go.Tag.Get("json"), ",")[1:]
		quoted, omitEmpty := slices.Contains(options, "string"), slices.Contains(options, "omitempty")
		wireType := wireTypeOf(conversions, f.Go.Type)
		fields = append(fields, field{
			Field:     f,
			omitEmpty: omitEmpty,
			omitZero:  slices.Contains(options, "omitzero") || omitEmpty && conversions.EmptyIsZero(f.Go.Type),
			quoted:    quoted && canQuote(wireType),
			stringTag: quoted,

			nullInQuotes: quoted && !canQuote(wireType) && v2 && wireType == f.Go.Type && wireType.Kind() == reflect.Pointer,
		})
		if !f.Go.IsExported() && !conversions.Embeds(f.Go) && reflect.PointerTo(typeinfo.Indirect(f.Go.Type)).NumMethod() > 0 {
			ok = false
		}
	}
	return fields, ok
}

func isHidden(sf reflect.StructField) bool { return sf.Tag.Get("json") == "-" }

// replaceInvalid puts U+FFFD in place of each byte that is not UTF-8.
func replaceInvalid(s string) string { return string([]rune(s)) }

func canQuote(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && (v2 || t.Name() == "") {
		t = t.Elem()
	}
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}

func barredFromName(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || strings.ContainsRune("\"'\\`\x7f", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// plainV2Tag reports whether encoding/json v2 reads a tag as v1 does, except that it
// allows more characters in the name.
func plainV2Tag(name, options string) bool {
	if strings.ContainsAny(name, "\"'\\`") {
		return false
	}
	for option := range strings.SplitSeq(options, ",") {
		odd := strings.ContainsFunc(option, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
		if odd || option == "embed" {
			return false
		}
	}
	return true
}
