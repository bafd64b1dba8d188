package json_test

import (
	std "encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

// marshalBothWays compares the value that p points to as an addressable value,
// and as one that is not.
func (m *comparison) marshalBothWays(p reflect.Value) error {
	if err := m.marshal(p.Interface()); err != nil {
		return err
	}
	return m.marshal(p.Elem().Interface())
}

func TestMarshalRandomTypes(t *testing.T) {
	usual, unescaped := newComparison(t, json.Config{}), newComparison(t, json.Config{DisableHTMLEscape: true})
	if enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		m, typ := enginetest.Pick(r, usual, usual, unescaped), randomType(r)
		for range 2 {
			if err := m.marshalBothWays(values.New(typ, r.Uint64())); err != nil {
				return err
			}
		}
		return nil
	}) {
		usual.requireFewHandoffs(t)
	}
}

func TestMarshalZoo(t *testing.T) {
	m := newComparison(t, json.Config{})
	for _, base := range zoo {
		t.Run(base.String(), func(t *testing.T) {
			types := placements(base)
			check := reporter(t)
			for _, typ := range types {
				check(m.marshalBothWays(reflect.New(typ)))
			}
			enginetest.Run(t, 80, func(r enginetest.Rand) error {
				return m.marshalBothWays(values.New(enginetest.Pick(r, types...), r.Uint64()))
			})
		})
	}
}

func TestMarshalCorners(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	shared := &Left{A: 1}
	for _, v := range []any{
		nil, math.NaN(), float32(math.Inf(-1)), math.Copysign(0, -1), math.MaxFloat64, float32(math.MaxFloat32),
		std.RawMessage{}, Verbatim(""), Verbatim("1 2"), Verbatim("\"<\u2028\xff>\""), Verbatim(`{"a":1,"a":2}`),
		[]*Left{shared, shared},
		[]any{ValueJSON{"before"}, math.NaN(), ValueJSON{"after"}},
		[]any{ValueJSON{"before"}, func() {}, ValueJSON{"after"}},
		map[string]any{"b": FailingJSON(1), "a": ValueJSON{"before"}, "c": math.NaN()},
		map[string]int{"\uffff": 1, "\U00010000": 2, "<": 3, "=": 4, "": 5, "\n": 6, "a": 7, "a\x00": 8, "a!": 9},
		map[int]int{-10: 1, -9: 2, 9: 3, 10: 4},
		map[*ValueText]int{nil: 1, {"a"}: 2},
		struct{ *ValueJSON }{},
		struct{ std.Marshaler }{},
		struct {
			A float64 `json:",omitempty"`
			B float64 `json:",omitzero"`
			C [1]any  `json:",omitzero"`
			D []int   `json:",omitzero"`
			E string  `json:",omitzero"`
		}{math.Copysign(0, -1), math.Copysign(0, -1), [1]any{0}, []int{}, strings.Repeat("x", 2)[:0]},
		time.Now(),
	} {
		check(m.marshal(v))
	}
	for _, number := range slices.Concat(hardNumbers, badNumbers) {
		check(m.marshal(std.Number(number)))
	}
}

func TestMarshalScalars(t *testing.T) {
	m := newComparison(t, json.Config{})
	enginetest.Run(t, 10_000, func(r enginetest.Rand) error {
		return m.marshal([]any{r.Float(64), float32(r.Float(32)), r.Bits(), int64(r.Bits()), r.Time()})
	})
}

// loop returns the value that tie makes refer to itself.
func loop[T any](v T, tie func(T)) T {
	tie(v)
	return v
}

func TestMarshalCycles(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	type chain struct {
		V    ValueJSON
		Next *chain
	}
	for _, v := range []any{
		loop(&Tree{}, func(v *Tree) { v.Next = v }),
		loop(&Tree{}, func(v *Tree) { v.Index = map[string]*Tree{"a": v} }),
		loop(make([]Tree, 1), func(v []Tree) { v[0].Kids = v }),
		loop(make(Nest, 1), func(v Nest) { v[0] = v }),
		loop(NestMap{}, func(v NestMap) { v["a"] = v }),
		loop(make([]any, 1), func(v []any) { v[0] = v }),
		loop(map[string]any{}, func(v map[string]any) { v["a"] = []any{v} }),
		loop(&Record{}, func(v *Record) { v.Extra = v }),
		loop(&chain{}, func(v *chain) { v.Next = v }),
		loop(make(Nest, 2), func(v Nest) { v[1] = v[:1] }), // shares memory, but ends
	} {
		check(m.marshal(v))
	}
}

func TestMarshalDepth(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, depth := range []int{100, 999, 1001, 9999, 10_000, 10_001} {
		var (
			list *Tree
			nest Nest
			open any
		)
		for range depth {
			list, nest, open = &Tree{Next: list}, Nest{nest}, map[string]any{"a": open}
		}
		raw := std.RawMessage(nested("[", "", "]", depth))
		for _, v := range []any{list, nest, open, raw, []any{raw}} {
			check(m.marshal(v))
		}
	}
}

func nested(open, core, closing string, depth int) []byte {
	return []byte(strings.Repeat(open, depth) + core + strings.Repeat(closing, depth))
}
