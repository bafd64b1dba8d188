package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/stdjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// stringWork returns work on n distinct JSON strings of equal length.
func stringWork(n int, change func(*codec.Codec)) Work {
	w := Work{Codec: stdjson.Codec, Type: Type{New: func() any { return new(string) }}}
	change(&w.Codec)
	for i := range n {
		w.Sources = append(w.Sources, fmt.Appendf(nil, `"text%04d"`, i))
	}
	w.Wire = w.Sources
	return w
}

// outputs runs a task, and describes the result for each message.
func outputs(w Work, task protocol.Task) (got []string, err error) {
	err = w.do(protocol.Job{}, protocol.Row{Task: task}, new(protocol.Done), func(o protocol.Output) {
		got = append(got, fmt.Sprintf("%s%s%s", bytes.TrimSpace(o.Data), o.Problem, map[bool]string{true: " aliased"}[o.Aliases]))
	})
	return got, err
}

func TestChecksDetectFaultyCodecs(t *testing.T) {
	for name, test := range map[string]struct {
		task   protocol.Task
		change func(*codec.Codec)
		want   string
	}{
		"correct": {protocol.Read, func(*codec.Codec) {}, `"text0000" "text0001"`},
		"aliased input": {protocol.Read, func(c *codec.Codec) {
			c.Unmarshal = func(data []byte, v any) error {
				*v.(*string) = unsafe.String(&data[1], len(data)-2)
				return nil
			}
		}, `"text0000" aliased "text0001" aliased`},
		"damaged input": {protocol.Read, func(c *codec.Codec) {
			c.Unmarshal = func(data []byte, _ any) error { clear(data); return nil }
		}, "wrote to its input wrote to its input"},
		"a panic affects one message": {protocol.Write, func(c *codec.Codec) {
			c.Marshal = func(v any) ([]byte, error) {
				if *v.(*string) == "text0000" {
					panic("no")
				}
				return json.Marshal(v)
			}
		}, `panic: no "text0001"`},
		"an error that quotes the message": {protocol.Write, func(c *codec.Codec) {
			c.Marshal = func(v any) ([]byte, error) { return nil, errors.New("not " + *v.(*string)) }
		}, "not text0000 not text0001"},
		"an unsupported type": {protocol.Write, func(c *codec.Codec) {
			c.Marshal = func(any) ([]byte, error) { return nil, errors.New("no strings") }
		}, "unsupported operation: no strings"},
	} {
		got, err := outputs(stringWork(2, test.change), test.task)
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: %q, want %s", name, got, test.want)
		}
	}
}

func TestModes(t *testing.T) {
	want := []string{`"text0000"`, `"text0001"`}
	for _, mode := range []protocol.Mode{protocol.Handler, protocol.Reuse, protocol.Stream, protocol.Parallel} {
		w, err := stringWork(2, func(*codec.Codec) {}).In(mode)
		if err != nil {
			t.Fatal(err)
		}
		for _, task := range []protocol.Task{protocol.Write, protocol.Read, protocol.Read} {
			if got, err := outputs(w, task); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %q, %v", mode, got, err)
			}
		}
		if decode, encode, err := w.time(1, briefTimer); err != nil || decode.CPU <= 0 || encode.Allocs > 4 {
			t.Errorf("%s: %+v, %+v, %v", mode, decode, encode, err)
		}
	}
	for _, mode := range []protocol.Mode{protocol.ZeroCopy, protocol.Convert} {
		if _, err := stringWork(1, func(*codec.Codec) {}).In(mode); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: %v", mode, err)
		}
	}
}

func TestTrickleReadsLittleAtATime(t *testing.T) {
	w, err := stringWork(20, func(c *codec.Codec) {
		c.NewDecoder = func(r io.Reader) codec.Decoder {
			return codec.Func(func(v any) error {
				n, err := r.Read(make([]byte, 1000))
				*v.(*string) = fmt.Sprint(n)
				return err
			})
		}
	}).In(protocol.Trickle)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := outputs(w, protocol.Read); strings.Join(got[:4], "") != `"64""64""64""8"` {
		t.Errorf("read %v", got)
	}
}

func TestChecksSeeWhatRecyclingLeavesBehind(t *testing.T) {
	w, err := stringWork(1, func(c *codec.Codec) {
		c.Recycling = func(reflect.Type, [][]byte) codec.Recycler {
			v := new(string)
			return codec.Recycler{
				New:    func() any { return v },
				Decode: func(io.Reader, any) error { *v += "x"; return nil },
				Export: func(any) (any, error) { return new(strings.ToUpper(*v)), nil },
			}
		}
	}).In(protocol.Recycle)
	if err == nil {
		w, err = w.In(protocol.Handler)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := outputs(w, protocol.Read); err != nil || !slices.Equal(got, []string{`"XX"`}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefillKeepsItsValue(t *testing.T) {
	w, err := stringWork(2, func(c *codec.Codec) {
		c.Unmarshal = func(_ []byte, v any) error { *v.(*string) += "x"; return nil }
	}).In(protocol.Refill)
	if got, _ := outputs(w, protocol.Read); err != nil || strings.Join(got, "") != `"x""xx"` {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCopiesAreCheckedAndAllocated(t *testing.T) {
	w := stringWork(2, func(*codec.Codec) {})
	w.Copy = func(v any) any { return new(strings.Clone(*v.(*string))) }
	value, wire, err := w.timeCopies(1, briefTimer)
	if err != nil || math.Round(value.Allocs) != 2 || math.Round(wire.Allocs) != 1 {
		t.Errorf("%+v, %+v, %v", value, wire, err)
	}
	w.Copy = func(any) any { return new(string) }
	if _, _, err := w.timeCopies(1, briefTimer); err == nil {
		t.Error("a wrong copy was timed")
	}
}

func TestRetainedCountsWhatAValueHolds(t *testing.T) {
	w := stringWork(10, func(c *codec.Codec) {
		c.Unmarshal = func(_ []byte, v any) error {
			*v.(*string) = strings.Repeat("x", 1024)[:1]
			return nil
		}
	})
	if peak, retained, err := w.memory(); err != nil || peak < 1<<20 || retained < 1000 || retained > 1100 {
		t.Errorf("peak %v, retained %v, %v", peak, retained, err)
	}
}

func TestRoundRobinIsSeededAndComplete(t *testing.T) {
	const n = 50
	visit := func(seed uint64) (seen []string) {
		r := stringWork(n, func(c *codec.Codec) {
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

var (
	sink       []byte
	briefTimer = timer{minTime: time.Millisecond, threads: 1}
)

func TestWindowSpansACollectionIfOneIsDueAndCountsPerMessage(t *testing.T) {
	for _, size := range []int{0, 1024} {
		w := stringWork(100, func(c *codec.Codec) {
			c.Marshal = func(any) ([]byte, error) { sink = make([]byte, size); return sink, nil }
		})
		r, err := w.Encoding(1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := briefTimer.measure(r)
		if err != nil {
			t.Fatal(err)
		}
		if (got.Collections >= 1) != (size > 0) || math.Abs(got.Allocs-float64(size/1024)) > 0.05 || math.Abs(got.Bytes-float64(size)) > 20 {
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
