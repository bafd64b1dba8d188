//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	"errors"
	"io"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json/v2"
)

// Package json, which holds the engine, compares it with encoding/json/v2. These tests are
// for what that package lacks.

func codecOf(t *testing.T, config json.Config) *json.Codec {
	t.Helper()
	c, err := json.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// decoders returns each way in which a Codec decodes.
func decoders(c *json.Codec) map[string]func(string, any) error {
	return map[string]func(string, any) error{
		"Unmarshal":     func(s string, v any) error { return c.Unmarshal([]byte(s), v) },
		"UnmarshalIn":   func(s string, v any) error { return c.UnmarshalIn(new(arena.Arena), []byte(s), v) },
		"UnmarshalRead": func(s string, v any) error { return c.UnmarshalRead(strings.NewReader(s), v) },
	}
}

func isLimit(err error, name string, value int) bool {
	limit, ok := errors.AsType[*json.LimitError](err)
	return ok && limit.Limit == name && limit.Max == value
}

func TestNewNamesTheBadField(t *testing.T) {
	for name, config := range map[string]json.Config{
		"Ownership": {Ownership: 9}, "MaxDepth": {MaxDepth: 10_001}, "MaxSize": {MaxSize: -1}, "MaxMemory": {MaxMemory: -1},
	} {
		if _, err := json.New(config); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

type (
	byDecoder[T any] struct{ Value T }
	byBytes[T any]   struct{ Value T }
	unexported       struct{ B int }
)

func (v *byDecoder[T]) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	return json.UnmarshalDecode(in, &v.Value)
}

func (v *byBytes[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &v.Value) }

// holders returns the types that hold a T in the member A, and take different paths.
func holders[T any]() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[struct{ A T }](), reflect.TypeFor[map[string]T](),
		reflect.TypeFor[struct{ A byDecoder[T] }](), reflect.TypeFor[struct{ A byBytes[T] }](), reflect.TypeFor[byDecoder[struct{ A T }]](),
		reflect.TypeFor[struct {
			A byDecoder[T]
			B any
		}](),
		reflect.TypeFor[struct {
			Rest map[string]T `json:",embed"`
		}](),
		reflect.TypeFor[struct {
			Inner *struct{ A T } `json:",embed"`
		}](),
		reflect.TypeFor[struct {
			Loose T `json:"_a,case:ignore"`
		}](),
		reflect.TypeFor[struct {
			A     T
			Lower int `json:"a"`
		}](),
		reflect.TypeFor[struct {
			A T
			B netip.Addr
		}](),
		reflect.TypeFor[struct {
			unexported `json:"b"`

			Rest map[string]T `json:",embed"`
		}](),
	}
}

func TestLimitsHoldOnEveryPath(t *testing.T) {
	type wide struct{ Room [1000]int64 }
	many := "[" + strings.Repeat("{},", 5000) + "{}]"
	for _, test := range []struct {
		config         json.Config
		limit          string
		value          int
		fits, tooLarge string
		types          []reflect.Type
	}{
		{json.Config{MaxDepth: 3}, "MaxDepth", 3, "[[]]", "[[[]]]", append(holders[any](), reflect.TypeFor[struct{}](), reflect.TypeFor[jsontext.Value]())},
		{json.Config{MaxSize: 10}, "MaxSize", 10, "1234", "12345", holders[int]()},
		{json.Config{MaxMemory: 100_000}, "MaxMemory", 100_000, "[{}]", many, holders[[]wide]()},
	} {
		for _, options := range []json.Options{nil, jsontext.AllowDuplicateNames(true), stdv1.DefaultOptionsV1()} {
			test.config.Options = options
			for name, decode := range decoders(codecOf(t, test.config)) {
				for _, typ := range test.types {
					if err := decode(`{"A":`+test.fits+"}", reflect.New(typ).Interface()); err != nil {
						t.Errorf("%s into %v, within %s: %v", name, typ, test.limit, err)
					}
					if err := decode(`{"A":`+test.tooLarge+"}", reflect.New(typ).Interface()); !isLimit(err, test.limit, test.value) {
						t.Errorf("%s into %v, past %s: got %v", name, typ, test.limit, err)
					}
				}
			}
		}
	}
}

func TestMaxMemoryCountsByTheTypeThatAnInterfaceHolds(t *testing.T) {
	type (
		wide     struct{ Room [1000]int64 }
		envelope struct{ A any }
		beside   struct {
			*envelope

			B byDecoder[int]
		}
	)
	for i, target := range []func(held any) any{
		func(held any) any { return &envelope{&envelope{held}} },
		func(held any) any { return &map[string]any{"A": envelope{held}} },
		func(held any) any { return &beside{envelope: &envelope{map[string]any{"A": held}}} },
		func(held any) any { return &struct{ A envelope }{envelope{held}} },
	} {
		for name, decode := range decoders(codecOf(t, json.Config{MaxMemory: 100_000})) {
			var list []wide
			if err := decode(`{"A":{"A":[{}]}}`, target(&list)); err != nil || len(list) != 1 {
				t.Errorf("%s into target %d: got %d elements and %v", name, i, len(list), err)
			}
			if err := decode(`{"A":{"A":[`+strings.Repeat("{},", 50)+"{}]}}", target(new([]wide))); !isLimit(err, "MaxMemory", 100_000) {
				t.Errorf("%s into target %d, past the limit: got %v", name, i, err)
			}
		}
	}
}

func TestMaxMemoryHoldsBeforeAnErrorInTheInput(t *testing.T) {
	c, start := codecOf(t, json.Config{MaxMemory: 100_000}), "["+strings.Repeat("{},", 5000)
	for _, end := range []string{"oops", `{"a":1,"a":2}]`, "\"\xff\"]"} {
		var got []struct {
			Room [1000]int64
			Host netip.Addr
		}
		if err := c.Unmarshal([]byte(start+end), &got); err == nil || cap(got) > 100 {
			t.Errorf("before %q: got room for %d elements, and %v", end, cap(got), err)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestUnmarshalReadOfACodecHasALimitByDefault(t *testing.T) {
	err := codecOf(t, json.Config{}).UnmarshalRead(io.LimitReader(spaces{}, 64<<20), new(any))
	if !isLimit(err, "MaxSize", 4<<20) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAliasedPointsIntoTheInput(t *testing.T) {
	for mode, want := range map[json.Ownership]string{json.Shared: "abc", json.Separate: "abc", json.Aliased: "xbc"} {
		var got struct{ A string }
		data := []byte(`{"A":"abc"}`)
		err := codecOf(t, json.Config{Ownership: mode}).Unmarshal(data, &got)
		if data[len(`{"A":"`)] = 'x'; err != nil || got.A != want {
			t.Errorf("%v: got %q, %v", mode, got.A, err)
		}
	}
}

func TestCodecRefusesKeysThatAMessageWouldLose(t *testing.T) {
	c := codecOf(t, json.Config{})
	for text, lost := range map[string]bool{`{"type_url":"a","other":1}`: false, `{"typeUrl":"a"}`: true} {
		for _, name := range []string{"Unmarshal", "UnmarshalRead"} {
			var got typepb.Field
			err := decoders(c)[name](text, &got)
			if lost && (err == nil || !strings.Contains(err.Error(), "wirefit/protojson")) || !lost && (err != nil || got.GetTypeUrl() != "a") {
				t.Errorf("%s of %s: got %v, %v", name, text, &got, err)
			}
		}
	}
}
