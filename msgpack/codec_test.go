package msgpack_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func TestBadConfigs(t *testing.T) {
	for _, c := range []struct {
		config msgpack.Config
		text   string
	}{
		{msgpack.Config{Ownership: 3}, "Ownership"},
		{msgpack.Config{MaxDepth: -1}, "MaxDepth"},
		{msgpack.Config{MaxDepth: 10_001}, "MaxDepth"},
		{msgpack.Config{MaxSize: -1}, "MaxSize"},
	} {
		if _, err := msgpack.New(c.config); err == nil || !strings.HasPrefix(err.Error(), "msgpack: Config."+c.text) {
			t.Errorf("New(%+v): %v", c.config, err)
		}
	}
}

func TestOnlyAliasedValuesPointIntoTheInput(t *testing.T) {
	// Only the contents of these inputs are the letter x.
	for _, p := range []pair{
		{"x", "'x"}, {[]byte("x"), "c401 78"}, {[]string{"x"}, "91 'x"}, {item{Name: "x"}, "81 'name 'x"},
		{map[string]string{"k": "x"}, "81 'k 'x"}, {open("x"), "'x"}, {open([]byte("x")), "c401 78"},
	} {
		for _, ownership := range []msgpack.Ownership{msgpack.Shared, msgpack.Separate, msgpack.Aliased} {
			if changed := followsInput(t, ownership, p); changed != (ownership == msgpack.Aliased) {
				t.Errorf("ownership %d: a %T changed with its input: %v", ownership, p.value, changed)
			}
		}
	}
	for _, p := range []pair{
		{msgpack.RawMessage(wire("'x")), "'x"}, {msgpack.Ext{Type: 1, Data: []byte("x")}, "d401 78"},
		{map[string]int{"x": 1}, "81 'x 01"}, {open(map[any]any{"x": nil, true: nil}), "82 'x c0 c3 c0"},
	} {
		if followsInput(t, msgpack.Shared, p) || followsInput(t, msgpack.Separate, p) {
			t.Errorf("a %T changed with its input", p.value)
		}
	}
}

func followsInput(t *testing.T, ownership msgpack.Ownership, p pair) bool {
	t.Helper()
	data := wire(p.text)
	got, err := decode(codecOf(t, msgpack.Config{Ownership: ownership}), data, reflect.TypeOf(p.value))
	if err := errors.Join(err, enginetest.Diff(got, p.value)); err != nil {
		t.Fatal(err)
	}
	data[bytes.IndexByte(data, 'x')] = 'y'
	return enginetest.Diff(got, p.value) != nil
}

func TestAppendingToADecodedSliceHarmsNoOther(t *testing.T) {
	const text = "94 92 c40101 c40102 92 9101 9102 'abc 'def"
	for _, ownership := range []msgpack.Ownership{msgpack.Shared, msgpack.Separate, msgpack.Aliased} {
		var v struct {
			Bytes [2][]byte
			Lists [2][]int
			Raw   msgpack.RawMessage
			Text  string
		}
		data := wire(text)
		if err := codecOf(t, msgpack.Config{Ownership: ownership}).Unmarshal(data, &v); err != nil {
			t.Fatal(err)
		}
		_, _, _ = append(v.Bytes[0], 9, 9, 9), append(v.Lists[0], 9), append(v.Raw, 9, 9)
		if v.Bytes[1][0] != 2 || v.Lists[1][0] != 2 || v.Text != "def" || !bytes.Equal(data, wire(text)) {
			t.Errorf("ownership %d: got %v from %x", ownership, v, data)
		}
	}
}

func TestAppendKeepsItsPrefix(t *testing.T) {
	for _, room := range []int{0, 10, 4096} {
		prefix := append(make([]byte, 0, room), 1, 2)
		if got, err := msgpack.Append(prefix, newBasket()); err != nil || !bytes.Equal(got, wire("0102 "+basketText)) {
			t.Errorf("with room for %d: %x, %v", room, got, err)
		}
		if got, err := msgpack.Append(prefix, []any{1, brokenPacker{}}); err == nil || !bytes.Equal(got, wire("0102")) {
			t.Errorf("with room for %d, after a failure: %x, %v", room, got, err)
		}
	}
}

func TestAllocations(t *testing.T) {
	if enginetest.Race {
		t.Skip("the race detector empties pools")
	}
	v, data := newBasket(), wire(basketText)
	v.Notes = map[string]string{"a": "b", "c": "d"}
	buffer, enc := make([]byte, 0, 1024), msgpack.NewEncoder(io.Discard)
	var at point
	pointData := wire("92 01 02")
	for _, c := range []struct {
		name string
		most float64
		call func() error
	}{
		{"Marshal", 1, func() error { _, err := msgpack.Marshal(&v); return err }},
		{"Append", 0, func() error { _, err := msgpack.Append(buffer, &v); return err }},
		{"Encode", 0, func() error { return enc.Encode(&v) }},
		{"Unmarshal of numbers", 0, func() error { return msgpack.Unmarshal(pointData, &at) }},
		// The strings, the owner, the items and the photo.
		{"Unmarshal", 4, func() error { v = basket{}; return msgpack.Unmarshal(data, &v) }},
	} {
		var err error
		if n := testing.AllocsPerRun(100, func() { err = c.call() }); n > c.most || err != nil {
			t.Errorf("%s allocates %v times, want %v; error %v", c.name, n, c.most, err)
		}
	}
}

// Results are checked last, so that later calls have the chance to overwrite them.
func TestConcurrentCallsShareNothing(t *testing.T) {
	c := codecOf(t, defaults)
	var group sync.WaitGroup
	for id := range 8 {
		group.Go(func() {
			var want, got [50]basket
			var data [50][]byte
			for i := range want {
				want[i] = newBasket()
				want[i].Items[0].Name = strings.Repeat(string(rune('a'+id)), i)
				var err error
				data[i], err = c.Marshal(&want[i])
				if err := errors.Join(err, c.Unmarshal(data[i], &got[i])); err != nil {
					t.Error(err)
				}
			}
			for i := range want {
				if err := errors.Join(enginetest.Diff(got[i], want[i]), decodesTo(c, data[i], want[i])); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}
