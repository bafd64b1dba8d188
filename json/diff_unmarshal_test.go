package json_test

import (
	"bytes"
	std "encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

func randomTarget(r enginetest.Rand, t reflect.Type) target {
	if r.Chance(40) {
		return prefilled(t, r.Uint64())
	}
	return zero(t)
}

func TestUnmarshalRandomTypes(t *testing.T) {
	m := newComparison(t, json.Config{})
	if enginetest.Run(t, 4000, func(r enginetest.Rand) error {
		typ := randomType(r)
		for range 3 {
			if err := m.unmarshal(damaged(r, 10, inputFor(r, typ)), randomTarget(r, typ)); err != nil {
				return err
			}
		}
		return nil
	}) {
		m.requireFewHandoffs(t)
	}
}

func TestUnmarshalWithOptions(t *testing.T) {
	matches := []*comparison{
		newComparison(t, json.Config{UseNumber: true}),
		newComparison(t, json.Config{DisallowUnknownFields: true}),
		newComparison(t, json.Config{UseNumber: true, DisallowUnknownFields: true, Ownership: json.Separate}),
	}
	enginetest.Run(t, 2000, func(r enginetest.Rand) error {
		typ := randomType(r)
		// The reference here is a Decoder, whose offsets may leave out leading space.
		input := bytes.TrimSpace(damaged(r, 5, inputFor(r, typ)))
		return enginetest.Pick(r, matches...).unmarshal(input, randomTarget(r, typ))
	})
}

func TestUnmarshalZoo(t *testing.T) {
	m := newComparison(t, json.Config{})
	for _, base := range zoo {
		t.Run(base.String(), func(t *testing.T) {
			types := placements(base)
			enginetest.Run(t, 100, func(r enginetest.Rand) error {
				typ := enginetest.Pick(r, types...)
				return m.unmarshal(damaged(r, 5, inputFor(r, typ)), randomTarget(r, typ))
			})
		})
	}
}

// TestUnmarshalLiterals gives every kind of value to every type, to the type
// itself always and to a sample of its placements.
func TestUnmarshalLiterals(t *testing.T) {
	m := newComparison(t, json.Config{})
	for _, base := range zoo {
		t.Run(base.String(), func(t *testing.T) {
			check := reporter(t)
			for i, literal := range literals {
				check(m.unmarshal([]byte(literal), zero(base)))
				check(m.unmarshal([]byte(literal), prefilled(base, uint64(i))))
				check(m.unmarshal(fmt.Appendf(nil, `{"A":%s,"B":1}`, literal), zero(structOf(base, ",string"))))
			}
			types := placements(base)[1:]
			enginetest.Run(t, 200, func(r enginetest.Rand) error {
				typ, input := enginetest.Pick(r, types...), enginetest.Pick(r, literals...)
				if r.Chance(10) {
					input = "null"
				}
				switch typ.Kind() {
				case reflect.Struct, reflect.Map:
					input = `{"A":` + input + `,"B":1}`
				case reflect.Slice, reflect.Array:
					input = "[" + input + ",null]"
				}
				return m.unmarshal([]byte(input), randomTarget(r, typ))
			})
		})
	}
}

func TestUnmarshalOddTargets(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, newTarget := range []target{
		func() any { return nil },
		func() any { return 1 },
		func() any { return Left{} },
		func() any { return (*Left)(nil) },
		func() any { return (*ValueJSON)(nil) },
		func() any { return map[string]any{} },
		func() any { return MapJSON{} },
		func() any { return NamedPointer(new(1)) },
		func() any { return MethodPointer(&PointerJSON{}) },
		func() any { return new(any((*int)(nil))) },
		func() any { return new(any(new(new(1)))) },
		func() any { return new(any(new(any(&Left{B: 5})))) },
		func() any { return loop(&Tree{}, func(v *Tree) { v.Next = v }) },
		func() any { return loop(make([]*int, 2), func(v []*int) { v[0] = new(1); v[1] = v[0] }) },
		func() any { return new(loop(make([]*int, 2), func(v []*int) { v[0] = new(1); v[1] = v[0] })) },
	} {
		for _, input := range slices.Concat(literals, []string{"", " ", "[1,", `{"Next":{"name":"x"}}`}) {
			check(m.unmarshal([]byte(input), newTarget))
		}
	}
}

func TestUnmarshalIntoInterfaceThatPointsToItself(t *testing.T) {
	if referenceIsV2 {
		t.Skip("this encoding/json overflows its stack on such a target")
	}
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, input := range literals {
		check(m.unmarshal([]byte(input), func() any { return loop(new(any), func(p *any) { *p = p }) }))
	}
}

// TestUnmarshalReusesSlices looks at the target's old array, which the caller
// may still hold.
func TestUnmarshalReusesSlices(t *testing.T) {
	type view struct {
		A     []Left
		Whole []Left `json:"-"`
	}
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, array := range []string{
		`null`, `[]`, `[{}]`, `[null,{"A":9}]`, `[{"A":7},{"A":"x"},{"A":9}]`, `[{"A":9},{},{},{"A":9}]`, `[{"A":9},`,
		`[{"A":7},{"A":8}],"A":[{"B":9}],"A":[{},{}]`,
	} {
		for length := range 4 {
			check(m.unmarshal([]byte(`{"A":`+array+`}`), func() any {
				whole := []Left{{1, 1, "a"}, {2, 2, "b"}, {3, 3, "c"}}
				return &view{whole[:length], whole}
			}))
		}
		check(m.unmarshal([]byte(`{"A":`+array+`}`), zero(reflect.TypeFor[view]())))
	}
}

// TestUnmarshalEveryPrefix cuts a document at each byte, and corrupts each byte.
func TestUnmarshalEveryPrefix(t *testing.T) {
	const document = `{"id":-12,"name":"a\n\ud83d\ude00世","price":1.5e+2,"count":"7","tags":["x", null],"attrs":{"k":"v"},` +
		`"when":"2024-02-29T12:30:45Z","blob":"AQID","extra":[true,{"a":false}],"raw":[ 1 ],"new":{"a":[0.1,"\t"]},"sub":{}}`
	m, check := newComparison(t, json.Config{}), reporter(t)
	record := reflect.TypeFor[Record]()
	for i := range len(document) {
		for _, input := range []string{document[:i], document[:i] + document[i+1:], document[:i] + "\x00" + document[i+1:]} {
			for _, newTarget := range []target{zero(record), prefilled(record, 1), zero(anyType), zero(reflect.TypeFor[struct{}]())} {
				check(m.unmarshal([]byte(input), newTarget))
			}
		}
	}
}

func TestUnmarshalDepth(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, depth := range []int{9999, 10_000, 10_001} {
		arrays, objects := nested("[", "", "]", depth), nested(`{"Next":`, "null", "}", depth)
		for _, typ := range append(enginetest.TypesOf(Nest{}, std.RawMessage{}, []ValueJSON{}, [0]int{}), anyType) {
			check(m.unmarshal(arrays, zero(typ)))
		}
		for _, typ := range append(enginetest.TypesOf(Tree{}, NestMap{}, Left{}), anyType) {
			check(m.unmarshal(objects, zero(typ)))
		}
		check(compareSyntax(arrays))
		check(compareSyntax(objects))
	}
}
