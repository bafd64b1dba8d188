package msgpack_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/msgpack"
)

func TestTypeErrorsSayWhere(t *testing.T) {
	for _, c := range []struct {
		text   string
		target any
		offset int64
		path   string
		typ    any
	}{
		{"cd012c", new(int8), 0, "", int8(0)},
		{"81 'items 92 80 81 'price 'x", new(basket), 16, "items[1].price", 0.0},
		{"81 'notes 81 'k 01", new(basket), 10, `notes["k"]`, ""},
		{"81 07 92 01 c3", new(map[int]point), 4, "[7].Y", 0},
		{"92 01 ff", new([2]uint16), 2, "[1]", uint16(0)},
	} {
		err := msgpack.Unmarshal(wire(c.text), c.target)
		e, ok := errors.AsType[*msgpack.UnmarshalTypeError](err)
		if !ok || e.Offset != c.offset || e.Path != c.path || e.Type != reflect.TypeOf(c.typ) {
			t.Errorf("%s: %v; want a %T at offset %d in %q", c.text, err, c.typ, c.offset, c.path)
		}
	}
}

func TestSyntaxErrorsSayWhere(t *testing.T) {
	for _, c := range []struct {
		text   string
		target any
		offset int64
		path   string
	}{
		{"c1", new(int), 0, ""},
		{"01 01", new(int), 1, ""},
		{"80 c0", new(basket), 1, ""},
		{"92 01 c1", new(any), 2, "[1]"},
		{"81 'items 91 81 'name c1", new(basket), 14, "items[0].name"},
	} {
		err := msgpack.Unmarshal(wire(c.text), c.target)
		e, ok := errors.AsType[*msgpack.SyntaxError](err)
		if !ok || e.Offset != c.offset || e.Path != c.path || errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %v; want offset %d in %q", c.text, err, c.offset, c.path)
		}
	}
}

func TestUnsupportedTypes(t *testing.T) {
	for _, v := range []any{make(chan int), func() {}, 1i, complex64(1)} {
		for _, p := range everywhere(pair{v, "01"}) {
			if _, err := msgpack.Marshal(p.value); !is[*msgpack.UnsupportedTypeError](err) {
				t.Errorf("Marshal of a %T: %v", p.value, err)
			}
			if _, err := decode(codecOf(t, defaults), wire(p.text), reflect.TypeOf(p.value)); !is[*msgpack.UnsupportedTypeError](err) {
				t.Errorf("Unmarshal into a %T: %v", p.value, err)
			}
		}
	}
	type hidden struct {
		A chan int `json:"-"`
		B func()   `msgpack:"-"`
	}
	writesAndReads(t, defaults, []pair{{hidden{}, "80"}})
}

func TestInvalidTargets(t *testing.T) {
	for _, target := range []any{nil, 1, item{}, (*item)(nil), map[string]int{}} {
		if err := msgpack.Unmarshal(wire("80"), target); !is[*msgpack.InvalidUnmarshalError](err) {
			t.Errorf("Unmarshal into %#v: %v", target, err)
		}
		if err := msgpack.NewDecoder(bytes.NewReader(wire("80"))).Decode(target); !is[*msgpack.InvalidUnmarshalError](err) {
			t.Errorf("Decode into %#v: %v", target, err)
		}
	}
}

func TestCycles(t *testing.T) {
	type loop *loop
	ring, list, dict := &chain{}, nest{nil}, web{}
	openList, openDict, self, pointer := []any{nil}, map[string]any{}, new(any), new(loop)
	ring.Next, list[0], dict["k"] = ring, list, dict
	openList[0], openDict["k"], *self, *pointer = openList, openDict, self, pointer
	for _, config := range []msgpack.Config{{}, {Deterministic: true, StructAsArray: true}} {
		for _, v := range []any{ring, list, dict, openList, openDict, self, pointer} {
			_, err := codecOf(t, config).Marshal(v)
			if !is[*msgpack.UnsupportedValueError](err) || !strings.Contains(err.Error(), "cycle") || len(err.Error()) > 1000 {
				t.Errorf("Marshal of a %T: %.1100v", v, err)
			}
		}
	}
	shared := new(1)
	writes(t, defaults, []pair{{[]*int{shared, shared}, "92 01 01"}})
}
