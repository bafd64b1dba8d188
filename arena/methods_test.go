package arena_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json"
)

// A keeper keeps the argument and the receiver of its method.
type keeper struct{ text []byte }

var keepers []*keeper

func (k keeper) MarshalText() ([]byte, error) { return k.text, nil }

func (k *keeper) UnmarshalText(text []byte) error {
	k.text, keepers = text, append(keepers, k)
	return nil
}

type holder struct {
	Name string `protobuf:"1"`
	Kept keeper `protobuf:"2"`
}

// churn resets the arena and fills it with other values, several times.
func churn(t *testing.T, c codec, a *arena.Arena, other func(n int) (v, target any)) {
	for n := range 4 {
		a.Reset()
		v, target := other(n)
		transfer(t, c, a, v, target)
	}
}

func TestWhatAMethodKeepsOutlivesReset(t *testing.T) {
	type places struct {
		Pointer *keeper           `protobuf:"1"`
		List    []keeper          `protobuf:"2"`
		Within  []holder          `protobuf:"3"`
		Behind  *holder           `protobuf:"4"`
		Values  map[string]keeper `protobuf:"5"`
	}
	with := func(text string) places {
		k := keeper{[]byte(text)}
		return places{&k, []keeper{k}, []holder{{"a", k}}, &holder{"b", k}, map[string]keeper{"c": k}}
	}
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		keepers = nil
		if err := c.UnmarshalIn(&a, must(c.Marshal(with("first"))), arena.New[places](&a)); err != nil {
			t.Fatal(err)
		}
		first := keepers
		churn(t, c, &a, func(int) (any, any) { return with("later"), arena.New[places](&a) })
		for i, k := range first {
			if string(k.text) != "first" {
				t.Errorf("receiver %d holds %q", i, k.text)
			}
		}
		if len(first) != 5 {
			t.Errorf("the method ran %d times", len(first))
		}
	})
}

func TestWhatAConversionKeepsOutlivesReset(t *testing.T) {
	type id struct{ n int }
	type places struct {
		Before string        `protobuf:"1"`
		Field  id            `protobuf:"2"`
		List   []id          `protobuf:"3"`
		Values map[string]id `protobuf:"4"`
		After  string        `protobuf:"5"`
	}
	var kept []*record
	conversion := json.Convert(
		func(i id) (*record, error) { return sample(i.n), nil },
		func(r *record) (id, error) {
			kept = append(kept, r)
			return id{int(*r.Count)}, nil
		})
	with := func(n int) *places { return &places{"before", id{n}, []id{{n}}, map[string]id{"key": {n}}, "after"} }
	inEachFormat(t, options{conversions: []json.Conversion{conversion}}, func(t *testing.T, c codec) {
		var a arena.Arena
		kept = nil
		got := arena.New[places](&a)
		transfer(t, c, &a, with(1), got)
		equal(t, got, with(1))
		first := kept
		churn(t, c, &a, func(n int) (any, any) { return sample(2 + n), arena.New[record](&a) })
		equal(t, first, []*record{sample(1), sample(1), sample(1)})
	})
}

// A nested decodes its text in the arena of the call that it is part of.
type nested struct{ lines []string }

var shared arena.Arena

func (n nested) MarshalText() ([]byte, error) { return json.Marshal(n.lines) }

func (n *nested) UnmarshalText(text []byte) error { return json.UnmarshalIn(&shared, text, &n.lines) }

func TestAMethodMayUseTheSameArena(t *testing.T) {
	type outer struct {
		Before string `protobuf:"1"`
		Inner  nested `protobuf:"2"`
		After  string `protobuf:"3"`
	}
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		for n := range 20 {
			text := func(s string) string { return strings.Repeat(fmt.Sprint(s, n), 1+n%7) }
			want := &outer{text("before"), nested{[]string{text("a"), text("b")}}, text("after")}
			first, second := new(outer), new(outer)
			transfer(t, c, &shared, want, first)
			transfer(t, c, &shared, want, second)
			equal(t, []*outer{first, second}, []*outer{want, want})
			shared.Reset()
		}
	})
}
