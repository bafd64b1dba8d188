package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/harness/peer/stdjson"
	"github.com/wirefit/wirefit/harness/peer/vmihailenco"
	"github.com/wirefit/wirefit/harness/protocol"
)

// texts is work on n distinct JSON strings of one length.
func texts(n int, change func(*codec.Codec)) Work {
	w := Work{Codec: stdjson.Codec, Type: Type{New: func() any { return new(string) }}}
	change(&w.Codec)
	for i := range n {
		w.Messages = append(w.Messages, fmt.Appendf(nil, `"text%04d"`, i))
	}
	return w
}

func TestCheckFindsFaults(t *testing.T) {
	recase := func(c *codec.Codec) {
		c.Unmarshal = func(data []byte, v any) error { return json.Unmarshal([]byte(strings.ToUpper(string(data))), v) }
		c.Marshal = func(v any) ([]byte, error) { return json.Marshal(strings.ToLower(*v.(*string))) }
	}
	for _, test := range []struct {
		name    string
		change  func(*codec.Codec)
		differs []string
		err     string
	}{
		{name: "faithful", change: func(*codec.Codec) {}},
		{name: "faithful stream", change: func(c *codec.Codec) { *c = c.Streaming() }},
		{name: "mistakes that cancel", change: recase, differs: []string{"decode"}},
		{name: "wrong output", differs: []string{"encode"}, change: func(c *codec.Codec) {
			c.Marshal = func(any) ([]byte, error) { return []byte("null"), nil }
		}},
		{name: "aliased input", differs: []string{"decode"}, change: func(c *codec.Codec) {
			c.Unmarshal = func(data []byte, v any) error {
				*v.(*string) = unsafe.String(&data[1], len(data)-2)
				return nil
			}
		}},
		{name: "damaged input", err: "decode: wrote to its input", change: func(c *codec.Codec) {
			c.Unmarshal = func(data []byte, _ any) error { clear(data); return nil }
		}},
		{name: "refusal", err: "encode: no", change: func(c *codec.Codec) {
			c.Marshal = func(any) ([]byte, error) { return nil, errors.New("no") }
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var differs []string
			done := texts(1, test.change).do(protocol.Job{Task: protocol.Check}, func(o protocol.Output) {
				differs = append(differs, o.Operation)
			})
			if !slices.Equal(differs, test.differs) || done.Error != test.err {
				t.Errorf("differs in %v with error %q, want %v and %q", differs, done.Error, test.differs, test.err)
			}
		})
	}
}

func TestCheckFindsFaultsInABinaryFormat(t *testing.T) {
	type record struct{ Data []byte }
	message, err := msgpack.Marshal(record{[]byte("abc")})
	if err != nil {
		t.Fatal(err)
	}
	writes := func(v any, extra ...byte) codec.Codec {
		return codec.Codec{Unmarshal: msgpack.Unmarshal, Marshal: func(any) ([]byte, error) {
			data, err := msgpack.Marshal(v)
			return append(data, extra...), err
		}}
	}
	for name, test := range map[string]struct {
		codec codec.Codec
		want  string
	}{
		"faithful":       {vmihailenco.Codec, ""},
		"another key":    {writes(map[string][]byte{"data": []byte("abc")}), "encode"},
		"an array":       {writes([][]byte{[]byte("abc")}), "encode"},
		"trailing bytes": {writes(record{[]byte("abc")}, 0, 0), "encode: 2 bytes follow the message"},
		"aliased input": {codec.Codec{Marshal: msgpack.Marshal, Unmarshal: func(data []byte, v any) error {
			v.(*record).Data = data[len(data)-3:]
			return nil
		}}, "decode"},
	} {
		typ, got := Type{New: func() any { return new(record) }, Referee: vmihailenco.Referee}, ""
		done := Work{Codec: test.codec, Type: typ, Messages: [][]byte{message}}.do(protocol.Job{Task: protocol.Check},
			func(o protocol.Output) { got += o.Operation })
		if got += done.Error; got != test.want {
			t.Errorf("%s: found %q, want %q", name, got, test.want)
		}
	}
}

func TestRotationIsSeededAndComplete(t *testing.T) {
	const n = 50
	visit := func(seed uint64) (seen []string) {
		r := texts(n, func(c *codec.Codec) {
			c.Unmarshal = func(data []byte, _ any) error { seen = append(seen, string(data)); return nil }
		}).Decoding(seed)
		for range 2 * n {
			if _, err := r.Step(); err != nil {
				t.Fatal(err)
			}
		}
		return seen
	}
	seen := visit(1)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(seen[:n])))); distinct != n || !slices.Equal(seen[:n], seen[n:]) {
		t.Errorf("a pass held %d of %d messages, or the second differed from the first", distinct, n)
	}
	if !slices.Equal(seen, visit(1)) || slices.Equal(seen, visit(2)) {
		t.Error("the order does not follow the seed")
	}
}

var sink []byte

func TestWindowSpansACollectionAndCountsPerMessage(t *testing.T) {
	for _, size := range []int{0, 1024} {
		w := texts(100, func(c *codec.Codec) {
			c.Marshal = func(any) ([]byte, error) { sink = make([]byte, size); return sink, nil }
		})
		r, err := w.Encoding(1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := measure(r, time.Millisecond)
		if err != nil {
			t.Fatal(err)
		}
		if got.Collections < 1 || math.Abs(got.Allocs-float64(size/1024)) > 0.05 || math.Abs(got.Bytes-float64(size)) > 20 {
			t.Errorf("allocating %d bytes a message gave %+v", size, got)
		}
	}
}

func TestBallastHasItsSize(t *testing.T) {
	live := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	before := live()
	ballast := NewBallast(protocol.DefaultLiveHeap)
	if ratio := float64(live()-before) / protocol.DefaultLiveHeap; ratio < 0.95 || ratio > 1.1 {
		t.Errorf("the ballast keeps %.2f times its size alive", ratio)
	}
	runtime.KeepAlive(ballast)
}
