package json_test

import (
	"encoding"
	std "encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

func TestTagNames(t *testing.T) {
	check := reporter(t)
	names := slices.Concat(tagNames, oddTagNames, []string{"", "KEY", "userid", "ǆ", "a,b", "\ufffd"})
	for _, m := range []*comparison{newComparison(t, json.Config{}), newComparison(t, json.Config{DisableHTMLEscape: true})} {
		for _, name := range names {
			for _, option := range slices.Concat([]string{""}, tagOptions, oddTagOptions) {
				typ := structOf(reflect.TypeFor[int](), name+option)
				check(m.marshal(reflect.Zero(typ).Interface()))
				check(m.marshal(values.New(typ, 1).Interface()))
				check(m.unmarshal(fmt.Appendf(nil, `{"A":1,%s:2}`, quote(name)), zero(typ)))
			}
		}
	}
	m := newComparison(t, json.Config{})
	for _, name := range names {
		for _, key := range names {
			typ := structOf(reflect.TypeFor[int](), name)
			check(m.unmarshal(fmt.Appendf(nil, `{%s:1}`, quote(key)), zero(typ)))
			check(m.unmarshal(fmt.Appendf(nil, `{"%s":1}`, key), zero(typ)))
		}
	}
}

func TestMapKeys(t *testing.T) {
	m := newComparison(t, json.Config{})
	odd := append(enginetest.TypesOf(
		"", false, 0.0, float32(0), [1]int{}, Left{}, new(0), std.Number(""), time.Time{}, time.Second,
		ValueJSON{}, ValueText{}, &ValueText{}, PointerText(0), Both(""), Verbatim(""), Appender(0), OnlyAppender{},
		FailingJSON(0), FailingText(0),
	), reflect.TypeFor[encoding.TextMarshaler](), anyType)
	keys := slices.Concat(hardNumbers, badNumbers, []string{"x", "null", "true", "<1>", `\u0031`, "\xff", "2024-02-29T12:30:45Z"})

	for _, key := range slices.Concat(keyTypes, odd, v2Types) {
		t.Run(key.String(), func(t *testing.T) {
			typ, check := reflect.MapOf(key, reflect.TypeFor[ValueJSON]()), reporter(t)
			for _, text := range keys {
				check(m.unmarshal([]byte(`{"1":1,"`+text+`":2,"3":3}`), zero(typ)))
			}
			check(m.marshal(reflect.Zero(typ).Interface()))
			check(m.marshal(reflect.MakeMap(typ).Interface()))

			// With one entry, neither equal texts nor failures depend on the map's order.
			enginetest.Run(t, 30, func(r enginetest.Rand) error {
				one, k := reflect.MakeMap(typ), values.New(key, r.Uint64()).Elem()
				if !k.Comparable() {
					k.SetZero()
				}
				one.SetMapIndex(k, reflect.ValueOf(ValueJSON{"v"}))
				return m.marshal(one.Interface())
			})
		})
	}
}
