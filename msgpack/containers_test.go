package msgpack_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func TestMapKeys(t *testing.T) {
	writesAndReads(t, defaults, []pair{
		{map[label]int{"a": 1}, "81 'a 01"},
		{map[int]int{-1: 1}, "81 ff 01"},
		{map[uint8]int{200: 1}, "81 ccc8 01"},
		{map[bool]int{true: 1}, "81 c3 01"},
		{map[float32]int{1: 1}, "81 ca3f800000 01"},
		{map[[2]int]int{{1, 2}: 1}, "81 920102 01"},
		{map[point]int{{X: 1, Y: 2}: 1}, "81 920102 01"},
		{map[tagName]int{"a": 1}, "81 '#a 01"},
		{map[time.Time]int{utc(1, 0): 1}, "81 d6ff00000001 01"},
		{map[any]int{int64(1): 1}, "81 01 01"},
	})
	reads(t, defaults, []pair{
		{map[string]int{"a": 1, "-1": 2, "18446744073709551615": 3}, "83 c40161 01 ff 02 cfffffffffffffffff 03"},
		{map[string]string{"1": "a"}, "81 01 'a"},
		{map[string]any{"1": "a"}, "81 01 'a"},
		{map[int]int{-12: 1, 3: 2}, "82 '-12 01 c40133 02"},
		{map[string]int{"a": 2}, "82 'a 01 'a 02"},
	})
	refuses(t, defaults, []pair{
		{map[int8]int{}, "81 '128 01"}, {map[uint]int{}, "81 '-1 01"}, {map[int]int{}, "81 'x 01"},
		{map[int8]int{}, "81 cc80 01"}, {map[string]int{}, "81 90 01"},
		// Go cannot hash these keys.
		{map[any]int{}, "81 90 01"}, {map[[1]any]int{}, "81 9180 01"}, {open(nil), "81 80 01"}, {open(nil), "81 d40100 01"},
	})
}

func TestDeterministic(t *testing.T) {
	for range 20 { // Go's own order is sometimes the right one
		writes(t, msgpack.Config{Deterministic: true}, []pair{
			{map[string]int{"b": 1, "": 2, "ab": 3, "B": 4}, "84 ' 02 'B 04 'ab 03 'b 01"},
			{map[string]string{"b": "", "aa": ""}, "82 'aa ' 'b '"},
			{map[string]any{"b": map[string]any{"d": 1, "c": 2}, "a": nil}, "82 'a c0 'b 82 'c 02 'd 01"},
			{map[int]int{200: 1, -1: 2, 0: 3, -200: 4}, "84 d1ff38 04 ff 02 00 03 ccc8 01"},
			{map[uint64]int{math.MaxUint64: 1, 2: 2}, "82 02 02 cfffffffffffffffff 01"},
			{map[bool]int{true: 1, false: 2}, "82 c2 02 c3 01"},
			{map[any]int{"b": 1, "a": 2}, "82 'a 02 'b 01"},
		})
	}
}

func TestAny(t *testing.T) {
	reads(t, defaults, []pair{
		{[]any{nil, true, int64(1), int64(-1), int64(255)}, "95 c0 c3 01 ff ccff"},
		{[]any{int64(math.MaxInt64), uint64(1 << 63)}, "92 cf7fffffffffffffff cf8000000000000000"},
		{[]any{float32(1), 1.0, "a", []byte("a")}, "94 ca3f800000 cb3ff0000000000000 'a c40161"},
		{[]any{[]any{}, map[string]any{}, []byte{}}, "93 90 80 c400"},
		{open(msgpack.Ext{Type: -2, Data: []byte{7}}), "d4fe 07"},
		{open(map[string]any{"a": nil, "b": nil}), "82 'a c0 c40162 c0"},
		{open(map[any]any{"a": true, int64(1): false, "b": nil}), "83 'a c3 01 c2 c40162 c0"},
		{open(map[any]any{nil: "a", true: "b", float32(1): "c"}), "83 c0 'a c3 'b ca3f800000 'c"},
	})
}

func TestNilMakesAnythingZero(t *testing.T) {
	for _, full := range []any{
		true, 1, uint8(1), 1.5, "a", []byte{1}, [1]byte{1}, []int{1}, [1]int{1}, map[string]int{"a": 1}, new(1),
		newBasket(), point{X: 1}, utc(1, 0), msgpack.Ext{Type: 1}, texter{"a"}, blob{"a"}, verbatim{"a"},
	} {
		for i, p := range everywhere(pair{full, "c0"}) {
			target := reflect.New(reflect.TypeOf(p.value))
			target.Elem().Set(reflect.ValueOf(p.value))
			want := everywhere(pair{value: reflect.Zero(reflect.TypeOf(full)).Interface()})[i].value
			err := msgpack.Unmarshal(wire(p.text), target.Interface())
			if err := errors.Join(err, enginetest.Diff(target.Elem().Interface(), want)); err != nil {
				t.Errorf("%s into %T: %v", p.text, p.value, err)
			}
		}
	}
}

func TestTargetsThatHoldData(t *testing.T) {
	for _, c := range []struct {
		text         string
		target, want any
	}{
		{"81 'name 'b", &item{"a", 1}, &item{"b", 1}},
		{"81 'name 'b", new(&item{"a", 1}), new(&item{"b", 1})},
		{"91 05", &point{X: 1, Y: 2}, &point{X: 5, Y: 2}},
		{"81 'b 03", &map[string]int{"a": 1, "b": 2}, &map[string]int{"a": 1, "b": 3}},
		{"81 'b 'c", &map[string]string{"a": ""}, &map[string]string{"a": "", "b": "c"}},
		{"81 'b 'c", &map[string]any{"a": 1}, &map[string]any{"a": 1, "b": "c"}},
		{"91 81 'name 'b", &[]item{{"a", 1}, {"c", 2}}, &[]item{{Name: "b"}}},
		{"90", &[]int{1}, &[]int{}},
		{"c401 09", &[]byte{1, 2}, &[]byte{9}},
		{"91 09", &[2]int{1, 2}, &[2]int{9}},
		{"91 09", &[2]byte{1, 2}, &[2]byte{9}},
		{"81 'name 'b", open(&item{"a", 1}), open(&item{"b", 1})},
		{"81 'name 'b", open(item{"a", 1}), open(map[string]any{"name": "b"})},
		{"05", new(fmt.Stringer(new(time.Second))), new(fmt.Stringer(new(time.Duration(5))))},
		{"c0", new(fmt.Stringer(new(time.Second))), new(fmt.Stringer)},
		{"01", open((*int)(nil)), open(int64(1))},
		{"c0", open("a"), open(nil)},
	} {
		if err := errors.Join(msgpack.Unmarshal(wire(c.text), c.target), enginetest.Diff(c.target, c.want)); err != nil {
			t.Errorf("%s into %T: %v", c.text, c.target, err)
		}
	}
}

func TestInterfaceThatHoldsItself(t *testing.T) {
	var v any
	v = &v
	if err := msgpack.Unmarshal(wire("01"), &v); err != nil || v != int64(1) {
		t.Errorf("got a %T, %v", v, err)
	}
	var a, b any
	a, b = &b, &a
	if err := msgpack.Unmarshal(wire("01"), &a); err == nil {
		t.Error("two interfaces that hold each other took a value")
	}
}
