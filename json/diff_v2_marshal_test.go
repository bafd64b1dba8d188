//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"database/sql"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// A Surveyor logs its place, and writes one of several values, or fails in one of several ways.
type Surveyor uint8

func (s Surveyor) MarshalJSONTo(e *jsontext.Encoder) error {
	logPlace("Surveyor", e)
	switch values := []string{`null`, `""`, `{ }`, `[]`, `12`, `"ab"`, `{"a":[1,"<"]}`, `[[],{}]`}; {
	case s < 200:
		return e.WriteValue([]byte(values[int(s)%len(values)]))
	case s < 240:
		return jsonv2.MarshalEncode(e, Left{A: int(s)})
	case s < 245:
		return jsonv2.MarshalEncode(e, []any{1, math.NaN()})
	}
	return Unbalanced(s).MarshalJSONTo(e)
}

// Surveyed has Surveyors among values that the library writes itself.
type Surveyed struct {
	Tags  []string
	First Surveyor `json:",omitempty"`
	Inner *struct {
		List []int     `json:",omitempty"`
		Last *Surveyor `json:"a/b~,omitempty"`
	} `json:",omitempty"`
	Index map[int8]Left
	More  []Surveyed
}

// Types with a field for the members that have no other.
type (
	MapFallback struct {
		A    int            `json:",omitzero"`
		Rest map[string]any `json:",embed"`
		B    *ValueText     `json:"a,omitempty"`
	}
	RawFallback struct {
		A    Verbatim        `json:"a,omitempty"`
		Rest *jsontext.Value `json:",embed"`
	}
	NestedFallback struct {
		Size int `json:"size,case:ignore"`
		*MapFallback
	}
)

// A FoldedKey has the text of some other keys.
type FoldedKey string

func (k FoldedKey) MarshalText() ([]byte, error) { return []byte(strings.ToLower(string(k))), nil }

// Counting changes itself when it is written, which must reach the user's value only if that is addressable.
type Counting struct{ N int }

func (c *Counting) MarshalJSON() ([]byte, error) {
	c.N++
	return fmt.Append(nil, c.N), nil
}

// A Masked value never shows itself.
type Masked struct{ Secret string }

func (*Masked) MarshalText() ([]byte, error) { return []byte("***"), nil }

var writeZoo = slices.Concat(zoo, enginetest.TypesOf(
	Surveyor(0), Surveyed{}, MapFallback{}, RawFallback{}, NestedFallback{}, Masked{}, [0]byte{}, [0]int{}, [16]byte{}, net.IP{},
	map[StructKey]any{}, map[int]Masked{}, map[NamedString]string{}, map[time.Duration]int{}, map[PointerText]bool{},
))

// randomWritten returns a pointer to a value, whose strings are mostly UTF-8.
func randomWritten(r enginetest.Rand, t reflect.Type) reflect.Value {
	p := values.New(t, r.Uint64())
	if r.Chance(75) {
		enginetest.Walk(p.Elem(), func(v reflect.Value) {
			if v.Kind() == reflect.String {
				v.SetString(strings.ToValidUTF8(v.String(), "é"))
			}
		})
	}
	return p
}

func (c writeCase) compareBothWays(tally *counts, p reflect.Value) error {
	if err := c.compareWrites(tally, p.Interface()); err != nil {
		return err
	}
	return c.compareWrites(tally, p.Elem().Interface())
}

// writableType leaves out most of the types that encoding/json/v2 refuses outright.
func writableType(r enginetest.Rand) reflect.Type {
	for {
		t := randomType(r)
		if _, err := stdv2.Marshal(reflect.New(t).Interface()); err == nil || r.Chance(10) {
			return t
		}
	}
}

func TestV2WriteRandomTypes(t *testing.T) {
	var tally counts
	if enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		return randomWriteCase(r).compareBothWays(&tally, randomWritten(r, writableType(r)))
	}) {
		t.Logf("%d of %d cases had to be done without the reference", tally.withoutHandoff, tally.cases)
		if tally.withoutHandoff*3 <= tally.cases {
			t.Error("that is too few")
		}
	}
}

func TestV2WriteZoo(t *testing.T) {
	var tally counts
	for _, base := range writeZoo {
		t.Run(base.String(), func(t *testing.T) {
			types := placements(base)
			check := reporter(t)
			for _, typ := range types {
				check(writeCase{}.compareWrites(&tally, reflect.New(typ).Elem().Interface()))
			}
			enginetest.Run(t, 15, func(r enginetest.Rand) error {
				return randomWriteCase(r).compareBothWays(&tally, randomWritten(r, enginetest.Pick(r, types...)))
			})
		})
	}
}

func TestV2WritePlaces(t *testing.T) {
	var tally counts
	enginetest.Run(t, 150, func(r enginetest.Rand) error {
		c := randomWriteCase(r)
		c.options = append(c.options, stdv2.Deterministic(true), jsontext.AllowInvalidUTF8(r.Chance(80)))
		return c.compareBothWays(&tally, randomWritten(r, reflect.TypeFor[Surveyed]()))
	})
}

// In the first version of the API too, a method sees its place in the whole document.
func TestMarshalPlaces(t *testing.T) {
	usual, unescaped := newComparison(t, json.Config{}), newComparison(t, json.Config{DisableHTMLEscape: true})
	enginetest.Run(t, 300, func(r enginetest.Rand) error {
		p, m := randomWritten(r, reflect.TypeFor[Surveyed]()), enginetest.Pick(r, usual, unescaped)
		if err := m.marshalBothWays(p); err != nil {
			return err
		}
		return m.marshal(struct {
			First  ValueJSON
			Hidden []any
			Rare   *Surveyed
		}{Hidden: []any{p.Interface(), MapFallback{Rest: map[string]any{"k": Surveyor(4)}}}})
	})
}

func TestOnlyTheValueWithAMethodIsHandedOver(t *testing.T) {
	v := struct {
		Before []Record
		Own    Surveyor
		After  []any
	}{make([]Record, 3), 4, []any{Left{}, Surveyor(5), Left{}}}
	for name, marshal := range map[string]func(any) ([]byte, error){
		"json": json.Marshal, "json/v2": func(v any) ([]byte, error) { return jsonv2.Marshal(v) },
	} {
		if got := observe(func() ([]byte, error) { return marshal(v) }); got.err != "" || got.handoffs != 2 {
			t.Errorf("%s: %d hand-overs, and the error %q; want one for each method", name, got.handoffs, got.err)
		}
	}
}

// everyLayout has options under which the order of a map is fixed.
var everyLayout = []writeCase{
	{options: []stdv2.Options{stdv2.Deterministic(true)}},
	{options: []stdv2.Options{stdv2.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true)}},
}

func TestV2WriteCorners(t *testing.T) {
	var tally counts
	check := reporter(t)
	raw := func(s string) *jsontext.Value { return new(jsontext.Value(s)) }
	for _, v := range []any{
		nil, math.NaN(), math.Copysign(0, -1), []float32{float32(math.Inf(1))}, "a\xff", strings.Repeat("é", 5000) + "\xff", "\u2028<",
		[]Verbatim{""}, []Verbatim{`"\ud800"`}, []Verbatim{`{"a":1,"\u0061":2}`}, []Verbatim{"[ \"\\u0041\\/\\u000A\\ud83d\\ude00<\u2028\xff\" , 1.0 ]"},
		map[string]int{"a\xff": 1, "a\xfe": 2}, map[string]string{"a": "", "b\xff": ""}, map[string]any{strings.Repeat("k", 300) + "\xff": 1},
		map[FoldedKey]int{"A": 1, "a": 1}, map[FoldedKey]int{"\xff": 1}, map[ValueText]int{{"\xff"}: 1}, map[FailingText]int{1: 1}, map[FailingText]int{5: 1},
		map[float64]int{1.5: 1}, map[any]int{"a": 1}, map[time.Time]int{{}: 1}, map[std.Number]int{"1": 1},
		MapFallback{A: 1, Rest: map[string]any{"A": 2}}, MapFallback{Rest: map[string]any{"A": 2, "z": nil}}, MapFallback{Rest: map[string]any{"z": math.NaN()}},
		RawFallback{"1", raw(` { "b" : "\u0041" } `)}, RawFallback{"1", raw(`{"\u0061":1}`)}, RawFallback{"{}", raw(`{"b":{}}`)},
		RawFallback{" 1 ", raw(`{ }`)}, RawFallback{"1", raw(`[]`)}, RawFallback{"1", raw(`{"b":1,"b":2}`)},
		[]struct {
			F float64    `json:",string"`
			N std.Number `json:",string"`
		}{{1, "2"}, {1, "x"}},
		struct {
			F float32 `json:",string"`
		}{float32(math.NaN())},
		[]time.Time{time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)},
		[]any{ValueJSON{"before"}, func() {}, ValueJSON{"after"}},
	} {
		for _, c := range append(everyLayout, writeCase{}) {
			check(c.compareWrites(&tally, v))
		}
	}
}

// The library must write these itself, and as the standard library does.
func TestV2WriteEverydayTypes(t *testing.T) {
	type account struct {
		ID      [16]byte              `json:"id"`
		Host    netip.Prefix          `json:"host,omitzero"`
		IP      net.IP                `json:"ip,omitempty"`
		Link    url.Values            `json:"link"`
		Total   *big.Rat              `json:"total"`
		Huge    big.Int               `json:"huge"`
		Level   slog.Level            `json:"level"`
		Seen    map[netip.Addr]int64  `json:"seen"`
		Coupon  sql.Null[string]      `json:"coupon,omitzero"`
		Created time.Time             `json:"created"`
		Ended   *time.Time            `json:"ended,omitempty"`
		Token   Masked                `json:"token"`
		Tokens  map[string][1]Masked  `json:"tokens"`
		Extra   any                   `json:"extra,omitempty"`
		Rest    map[string]std.Number `json:",embed"`
	}
	secret := Masked{"hunter2"}
	v := account{
		ID: [16]byte{1, 15: 255}, Host: netip.MustParsePrefix("192.0.2.0/24"), IP: net.IPv6loopback, Link: url.Values{"q": {"a&b"}, "none": nil},
		Total: big.NewRat(1999, 100), Huge: *new(big.Int).Lsh(big.NewInt(1), 100), Level: slog.LevelWarn,
		Seen: map[netip.Addr]int64{netip.IPv6Loopback(): 1, netip.IPv4Unspecified(): 2}, Created: time.Unix(1e9, 5).In(time.FixedZone("", 3600)),
		Token: secret, Tokens: map[string][1]Masked{"a": {secret}}, Extra: secret, Rest: map[string]std.Number{"price": "19.990"},
	}
	for _, c := range append(everyLayout, writeCase{}) {
		reporter(t)(c.compareBothWays(new(counts), reflect.ValueOf(&v)))
		got := observe(func() ([]byte, error) { return jsonv2.Marshal(v, c.options...) })
		if got.err != "" || got.handoffs != 0 || strings.Contains(got.output, secret.Secret) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestV2WriteCopiesWhatIsNotAddressable(t *testing.T) {
	own, held, inMap := &Counting{}, any(Counting{7}), map[string]Counting{"a": {}}
	for range 2 {
		if _, err := jsonv2.Marshal([]any{own, held, inMap}); err != nil {
			t.Fatal(err)
		}
	}
	if own.N != 2 || held.(Counting).N != 7 || inMap["a"].N != 0 {
		t.Errorf("the values are now %v, %v and %v", own, held, inMap)
	}
}

func TestV2WriteCyclesAndDepth(t *testing.T) {
	var tally counts
	check := reporter(t)
	for _, v := range []any{
		loop(&Tree{}, func(v *Tree) { v.Next = v }),
		loop(&Tree{}, func(v *Tree) { v.Index = map[string]*Tree{"a": v} }),
		loop(make(Nest, 1), func(v Nest) { v[0] = v }),
		loop(map[string]any{}, func(v map[string]any) { v["a"] = []any{v} }),
		loop(&MapFallback{}, func(v *MapFallback) { v.Rest = map[string]any{"z": v} }),
	} {
		check(everyLayout[0].compareWrites(&tally, v))
	}
	spaced := writeCase{options: []stdv2.Options{jsontext.SpaceAfterColon(true)}}
	for _, depth := range []int{1001, 10_000, 10_001} {
		var (
			list *Tree
			nest Nest
			open any
		)
		for range depth {
			list, nest, open = &Tree{Next: list}, Nest{nest}, map[string]any{"a": open}
		}
		for _, v := range []any{list, nest, open, []jsontext.Value{nested("[", "", "]", depth-1)}} {
			got, want := make([]outcome, 2), make([]outcome, 2)
			for i, c := range []writeCase{{}, spaced} {
				got[i] = observeWrite(func() ([]byte, error) { return writeCalls[2*i].call(ourWriteAPI, v, c.options) })
				want[i] = observeWrite(func() ([]byte, error) { return writeCalls[2*i].call(standardWriteAPI, v, c.options) })
				check(got[i].differs(want[i]))
			}
		}
	}
}
