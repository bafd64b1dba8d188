package enginetest

import (
	"bytes"
	"math"
	"reflect"
	"testing"
)

func TestDiff(t *testing.T) {
	type ring struct {
		next *ring
		n    int
	}
	loop := func(n int) *ring {
		r := &ring{n: n}
		r.next = r
		return r
	}
	for _, c := range []struct {
		got, want any
		text      string
	}{
		{math.NaN(), math.NaN(), ""},
		{loop(1), loop(1), ""},
		{map[*int]int{new(1): 2}, map[*int]int{new(1): 2}, ""},
		{loop(1), loop(2), "value.n: got 1, want 2"},
		{math.Copysign(0, -1), 0.0, "value: got -0, want 0"},
		{[]int{}, []int(nil), "value: got nil false, want true"},
		{[]int{1}, []int{1, 2}, "value: got length 1, want 2"},
		{[]any{1}, []any{1.0}, "value[0]: got type int, want float64"},
		{[]any{nil}, []any{""}, "value[0]: got type <nil>, want string"},
		{map[int]string{1: "a"}, map[int]string{1: "b"}, `value[1]: got "a", want "b"`},
		{map[int]int{1: 0}, map[int]int{2: 0}, "value[2]: no such entry"},
	} {
		text := ""
		if err := Diff(c.got, c.want); err != nil {
			text = err.Error()
		}
		if text != c.text {
			t.Errorf("Diff of two %T = %q, want %q", c.got, text, c.text)
		}
	}
}

func TestValuesFollowTheirSeed(t *testing.T) {
	leaf := func(r Rand) reflect.Type { return Pick(r, Scalars...) }
	types := Types{Leaf: leaf, Key: leaf, Tag: func(Rand) reflect.StructTag { return "" }}
	rounds, varied := 0, 0
	enough := Run(t, 500, func(r Rand) error {
		typ, seed := types.Random(r, 3), r.Uint64()
		value := func(seed uint64) any { return Values{}.New(typ, seed).Interface() }
		rounds++
		if Diff(value(seed), value(seed+1)) != nil {
			varied++
		}
		return Diff(value(seed), value(seed))
	})
	if enough && varied < rounds*3/4 {
		t.Errorf("another seed gave another value in only %d of %d rounds", varied, rounds)
	}
}

func TestDamageChangesACopy(t *testing.T) {
	const text = "0123456789"
	r, data, changed := NewRand(1), []byte(text), 0
	for range 100 {
		if !bytes.Equal(Damage(r, data, "x"), data) {
			changed++
		}
	}
	if string(data) != text || changed < 80 {
		t.Errorf("%d of 100 copies changed, and the original is now %q", changed, data)
	}
}
