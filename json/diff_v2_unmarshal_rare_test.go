//go:build go1.27 && goexperiment.jsonv2

package json_test

// This file restates the list in v2_decode_reference.go of what the library may hand to
// encoding/json/v2. It shares no code with the library, so that the list cannot grow unnoticed.

import (
	"bytes"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"time"
)

// rareToDecodeV2 reports whether decoding input into v may involve the reference.
func rareToDecodeV2(v any, input []byte, options readV2Options) bool {
	if v == nil || options.has("legacy") || options.has("funcs") || options.has("loose") || options.has("any length") || hasRareTypeV2(v) {
		return true
	}
	target := reflect.Indirect(reflect.ValueOf(v))
	merges := options.has("duplicates") || target.IsValid() && !target.IsZero()
	repeats := options.has("duplicates") && !jsontext.Value(input).IsValid(jsontext.AllowInvalidUTF8(true))
	escaped := bytes.Contains(input, []byte(`\u00`))
	return slices.ContainsFunc(reachable(v), func(t reflect.Type) bool {
		switch t.Kind() {
		case reflect.Interface:
			return merges
		case reflect.Map:
			return repeats || options.has("duplicates") && t.Key().Kind() != reflect.String || escaped && isNumberV2Read(t.Key())
		case reflect.Struct:
			return t == reflect.TypeFor[time.Time]() && escaped || slices.ContainsFunc(visibleFields(t), func(f reflect.StructField) bool {
				return isQuoted(f) && escaped || merges && slices.Contains(optionsOf(f), "embed")
			})
		}
		return isNumberV2Read(t) && escaped && options.has("stringify")
	})
}

func isNumberV2Read(t reflect.Type) bool {
	return reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64
}

// hasRareTypeV2 covers what does not depend on the input or the options.
func hasRareTypeV2(v any) bool {
	return slices.ContainsFunc(reachable(v), func(t reflect.Type) bool {
		if t.Kind() != reflect.Pointer && t != reflect.TypeFor[std.Number]() && hasMethod(t, "UnmarshalJSONFrom") {
			return true
		}
		switch t.Kind() {
		case reflect.Interface:
			return t.NumMethod() == 0 && t != anyType
		case reflect.Map:
			key := t.Key()
			return key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface || key == reflect.TypeFor[time.Duration]() ||
				key.Kind() != reflect.String && !isNumberV2Read(key) && !unmarshals(key)
		case reflect.Struct:
			return !unmarshals(t) && (stdv2.Unmarshal([]byte("{}"), reflect.New(t).Interface()) != nil || slices.ContainsFunc(visibleFields(t), isRareFieldV2))
		}
		return false
	})
}

func isRareFieldV2(f reflect.StructField) bool {
	base := f.Type
	for base.Kind() == reflect.Pointer && base.Name() == "" {
		base = base.Elem()
	}
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return !f.IsExported() && (name != "" || base != f.Type) ||
		isQuoted(f) && (!isNumberV2Read(base) || unmarshals(base) || base == reflect.TypeFor[time.Duration]())
}
