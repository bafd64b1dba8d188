package msgpack_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// allocated returns the bytes that f allocates.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(min(after.TotalAlloc-before.TotalAlloc, 1<<31-1))
}

// truncated returns an error unless err reports that data ends too soon.
func truncated(err error, data []byte) error {
	e, ok := errors.AsType[*msgpack.SyntaxError](err)
	if !ok || !errors.Is(err, io.ErrUnexpectedEOF) || e.Offset < 0 || e.Offset > int64(len(data)) {
		return fmt.Errorf("%.40x: want an unexpected end, got %w", data, err)
	}
	return nil
}

func TestTruncationAtEveryByte(t *testing.T) {
	c := codecOf(t, defaults)
	enginetest.Run(t, 80, func(r enginetest.Rand) error {
		v := randomValue(r)
		data, err := c.Marshal(v.Interface())
		for n := 0; n < min(len(data), 150) && err == nil; n++ {
			for _, typ := range []reflect.Type{v.Type(), reflect.TypeFor[msgpack.RawMessage]()} {
				// The rest lies in the capacity, for a decoder that reads too far.
				_, got := decode(c, data[:n], typ)
				err = errors.Join(err, truncated(got, data[:n]))
			}
		}
		return err
	})
	data := wire(basketText)
	for n := 1; n < len(data); n++ {
		for _, target := range []any{new(any), new(basket), new(struct{}), new(verbatim)} {
			streamed := msgpack.NewDecoder(bytes.NewReader(data[:n])).Decode(target)
			if err := errors.Join(truncated(msgpack.Unmarshal(data[:n], target), data[:n]), truncated(streamed, data[:n])); err != nil {
				t.Errorf("into %T: %v", target, err)
			}
		}
	}
}

type large struct{ Room [512]int64 }

func TestFalseLengths(t *testing.T) {
	for header, targets := range map[string][]any{
		"db": {new(string), new([]byte), new(blob)},
		"c6": {new(string), new([]byte), new(texter)},
		"c9": {new(msgpack.Ext)},
		"dd": {new([]int), new([]string), new([]large), new([]byte), new(point)},
		"df": {new(map[string]string), new(map[int]large), new(map[string]any), new(item)},
	} {
		for _, length := range []string{"00100000", "7fffffff", "80000000", "fffffffe", "ffffffff"} {
			data := wire(header + length + "01")
			for _, target := range append(targets, new(any), new(msgpack.RawMessage)) {
				var err error
				used := allocated(func() { err = msgpack.Unmarshal(data, target) })
				if err := truncated(err, data); err != nil || used > 256<<10 {
					t.Errorf("%x into %T: allocated %d bytes; %v", data, target, used, err)
				}
			}
		}
	}
}

// Each length here is no more than the bytes that follow it, but all claim the
// same bytes.
func TestNestedFalseLengths(t *testing.T) {
	const depth, tail = 1000, 60_000
	for level, targets := range map[string][]any{
		"dc ea60":    {new(any), new(nest), new(msgpack.RawMessage)},
		"de 7530 'k": {new(any), new(web), new(map[string]any)},
	} {
		data := append(bytes.Repeat(wire(level), depth), bytes.Repeat(wire("c1"), tail)...)
		for _, target := range targets {
			var err error
			used := allocated(func() { err = msgpack.Unmarshal(data, target) })
			if !is[*msgpack.SyntaxError](err) || used > 128*len(data) {
				t.Errorf("%s into %T: allocated %d bytes for %d; %.200v", level, target, used, len(data), err)
			}
		}
	}
}

// The count is true, but the elements fail early, so their memory must not be allocated in advance.
func TestLongRunsOfALargeType(t *testing.T) {
	const n = 200_000
	for _, c := range []struct {
		header, element string
		target          any
	}{
		{"dd", "01", new([]large)},
		{"dd", "c1", new([]large)},
		{"dd", "01", new([]*large)},
		{"dd", "01", new([][512]int64)},
		{"df", "01 01", new(map[int][12]int64)},
		{"df", "01 01", new(map[string]large)},
	} {
		data := slices.Concat(binary.BigEndian.AppendUint32(wire(c.header), n), bytes.Repeat(wire(c.element), n))
		var err error
		used := allocated(func() { err = msgpack.Unmarshal(data, c.target) })
		if err == nil || used > 64*len(data) {
			t.Errorf("%s into %T: allocated %d bytes for %d; %v", c.element, c.target, used, len(data), err)
		}
	}
	// Elements that do arrive are all kept.
	want := make([]large, 1000)
	want[999].Room[0] = 7
	data := slices.Concat(wire("dc03e8"), bytes.Repeat(wire("80"), 999), wire("81 'Room 91 07"))
	var got []large
	if err := msgpack.Unmarshal(data, &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d elements, %v", len(got), err)
	}
}

// nestings are levels of input, and the targets that can take any number of them.
var nestings = map[string][]reflect.Type{
	"91":       enginetest.TypesOf(open(nil), nest{}, chain{}, struct{}{}, msgpack.RawMessage{}, verbatim{}),
	"81 'Next": enginetest.TypesOf(open(nil), web{}, chain{}, struct{}{}, msgpack.RawMessage{}, map[string]any{}),
}

func TestMaxDepth(t *testing.T) {
	for _, c := range []struct{ setting, limit, depth int }{
		{1, 1, 1}, {1, 1, 2}, {5, 5, 5}, {5, 5, 6}, {0, 10_000, 10_000}, {0, 10_000, 10_001}, {0, 10_000, 1_000_000},
	} {
		codec := codecOf(t, msgpack.Config{MaxDepth: c.setting})
		for level, types := range nestings {
			data := append(bytes.Repeat(wire(level), c.depth), 0xc0)
			want := msgpack.LimitError{Format: "msgpack", Limit: "MaxDepth", Max: c.limit, Offset: int64(c.limit * len(wire(level)))}
			for _, typ := range types {
				_, err := decode(codec, data, typ)
				e, ok := errors.AsType[*msgpack.LimitError](err)
				if c.depth <= c.limit && err != nil || c.depth > c.limit && (!ok || *e != want) {
					t.Errorf("%d of %s into %v, with a limit of %d: %.200v", c.depth, level, typ, c.limit, err)
				}
			}
		}
	}
}

func TestDepthIsNotWidth(t *testing.T) {
	reads(t, msgpack.Config{MaxDepth: 2}, []pair{
		{[]point{{}, {}, {}}, "93 90 80 90"},
		{open([]any{[]any{}, map[string]any{}, []any{}}), "93 90 80 90"},
		{struct{}{}, "83 'a 9101 'b 9101 'c 9101"},
	})
}

func TestMaxSize(t *testing.T) {
	c := codecOf(t, msgpack.Config{MaxSize: 4})
	if err := decodesTo(c, wire("'abc"), "abc"); err != nil {
		t.Error(err)
	}
	if e, ok := errors.AsType[*msgpack.LimitError](c.Unmarshal(wire("'abcd"), new(string))); !ok || e.Limit != "MaxSize" || e.Max != 4 {
		t.Errorf("got %v", e)
	}
	if err := msgpack.Unmarshal(append(wire("c6 00500000"), make([]byte, 5<<20)...), new([]byte)); err != nil {
		t.Errorf("Unmarshal has no limit by default, but: %v", err)
	}
}
