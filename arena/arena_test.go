package arena_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/proto"
)

// A record has each kind of reference.
type record struct {
	Name    string            `protobuf:"1"`
	Items   []item            `protobuf:"2"`
	Refs    []*item           `protobuf:"3"`
	Main    *item             `protobuf:"4"`
	Labels  map[string]string `protobuf:"5"`
	Index   map[int32]item    `protobuf:"6"`
	Numbers []int64           `protobuf:"7"`
	Data    []byte            `protobuf:"8"`
	Count   *int32            `protobuf:"9"`
	Done    *bool             `protobuf:"10"`
	Open    any               `protobuf:"11"`
	At      time.Time         `protobuf:"12"`
}

type item struct {
	Text  string   `protobuf:"1"`
	Price float64  `protobuf:"2"`
	Tags  []string `protobuf:"3"`
}

// sample returns a record whose content and sizes depend on n. No part of it is empty.
func sample(n int) *record {
	text := func(i int) string { return fmt.Sprint(n, strings.Repeat("é\n", (n+i)*37%90), i) }
	newItem := func(i int) item { return item{text(i), float64(n + i + 1), []string{text(i + 1), text(i + 2)}} }
	r := &record{
		Name: text(0), Main: new(newItem(0)), Labels: map[string]string{}, Index: map[int32]item{}, Data: []byte(text(1)),
		Count: new(int32(n)), Done: new(n%2 == 0), At: time.Unix(int64(n+1), 0).UTC(),
		Open: map[string]any{"list": []any{text(2), float64(n) + 0.5, true}},
	}
	for i := range 1 + n*7%20 {
		r.Items, r.Refs, r.Numbers = append(r.Items, newItem(i)), append(r.Refs, new(newItem(-i+40))), append(r.Numbers, int64(n*i))
		r.Labels[text(i)], r.Index[int32(i)] = text(i+3), newItem(i)
	}
	return r
}

func TestValuesLastUntilReset(t *testing.T) {
	for _, o := range []options{{}, {ownership: json.Separate}, {maxMemory: 1 << 20}} {
		inEachFormat(t, o, func(t *testing.T, c codec) {
			var a arena.Arena
			for round := range 6 {
				var got []*record
				for n := range 1 + round*5%13 {
					got = append(got, arena.New[record](&a))
					transfer(t, c, &a, sample(round+n), got[n])
				}
				runtime.GC()
				for n := range got {
					equal(t, got[n], sample(round+n))
				}
				a.Reset()
			}
		})
	}
}

func TestDecodeIn(t *testing.T) {
	inEachFormat(t, options{ownership: json.Aliased}, func(t *testing.T, c codec) {
		var a arena.Arena
		d, got := streamOf(c, sample(1), sample(2), sample(3)), make([]record, 3)
		for i := range got {
			if err := d.DecodeIn(&a, &got[i]); err != nil {
				t.Fatal(err)
			}
		}
		equal(t, got, []record{*sample(1), *sample(2), *sample(3)})
		if err := d.DecodeIn(&a, new(record)); !errors.Is(err, io.EOF) {
			t.Errorf("at the end of the stream: %v", err)
		}
		labels := got[0].Labels
		if a.Reset(); len(labels) > 0 {
			t.Error("the map was not in the arena")
		}
	})
}

// steady requires that decode allocates nothing once its arena is warm.
func steady(t *testing.T, decode func(a *arena.Arena)) {
	t.Helper()
	var a arena.Arena
	loop := func() {
		decode(&a)
		a.Reset()
	}
	for range 6 {
		loop()
	}
	// A collection may empty a pool now and then, and the count is rounded down.
	if n := testing.AllocsPerRun(50, loop); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestASteadyLoopAllocatesNothing(t *testing.T) {
	skipIfPoisoning(t)
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		data := must(c.Marshal(sample(5)))
		steady(t, func(a *arena.Arena) { _ = must(0, c.UnmarshalIn(a, data, arena.New[record](a))) })
		reused := new(record)
		steady(t, func(a *arena.Arena) { _ = must(0, c.UnmarshalIn(a, data, reused)) })
	})
	data := must(proto.Marshal(must(structpb.NewValue(sample(5).Open))))
	steady(t, func(a *arena.Arena) { _ = must(0, proto.UnmarshalIn(a, data, arena.New[structpb.Value](a))) })
}

func TestTheCollectorSeesWhatIsStoredInAValue(t *testing.T) {
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		r := arena.New[record](&a)
		transfer(t, c, &a, sample(3), r)
		var stored []weak.Pointer[[64]string]
		heap := func() []string {
			array := &[64]string{"on the heap"}
			stored = append(stored, weak.Make(array))
			return array[:]
		}
		r.Main.Tags, r.Items[0].Tags, r.Refs[0].Tags, r.Index[0] = heap(), heap(), heap(), item{Tags: heap()}
		r.Open.(map[string]any)["list"].([]any)[0] = heap()
		alive := func() (n int) {
			runtime.GC()
			for _, p := range stored {
				if p.Value() != nil {
					n++
				}
			}
			return n
		}
		if n := alive(); n != len(stored) {
			t.Errorf("%d of %d survived", n, len(stored))
		}
		runtime.KeepAlive(r)
		if a.Reset(); alive() > 0 {
			t.Error("the arena holds them after Reset")
		}
		runtime.KeepAlive(&a)
	})
}

func TestAppendingToASliceLeavesItsNeighbours(t *testing.T) {
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		var first, second record
		transfer(t, c, &a, sample(1), &first)
		transfer(t, c, &a, sample(2), &second)
		_, _ = append(first.Items, item{Text: "more"}), append(first.Numbers, -1)
		_, _ = append(first.Data, "more and more"...), append(second.Data, "more and more"...)
		_ = append(first.Main.Tags, "more")
		equal(t, []*record{&first, &second}, []*record{sample(1), sample(2)})
	})
}

// A decoder reuses what it finds in its target, and after Reset that is void.
func TestTargetsThatOutliveReset(t *testing.T) {
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		batch := make([]record, 5)
		batch[1] = record{Main: new(item), Labels: map[string]string{}} // on the heap, and filled from the arena
		for round := range 12 {
			for i := range batch {
				transfer(t, c, &a, sample(round*3+i), &batch[i])
			}
			for i := range batch {
				equal(t, &batch[i], sample(round*3+i))
			}
			a.Reset()
		}
	})
}

func TestATargetKeepsWhatIsNotVoid(t *testing.T) {
	type envelope struct {
		Default string
		Body    any
	}
	var a arena.Arena
	var e envelope
	for n := range 4 {
		body := arena.New[record](&a)
		e = envelope{"kept", body}
		if err := json.UnmarshalIn(&a, fmt.Appendf(nil, `{"Body":%s}`, must(json.Marshal(sample(n)))), &e); err != nil {
			t.Fatal(err)
		}
		equal(t, []any{e.Default, body}, []any{"kept", sample(n)})
		a.Reset()
	}
}

func TestResetPoisons(t *testing.T) {
	if !mem.Poisons {
		t.Skip("needs -race or the build tag checkarena")
	}
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		r, want := arena.New[record](&a), sample(4)
		transfer(t, c, &a, want, r)
		kept := *r
		a.Reset()
		transfer(t, c, &a, want, arena.New[record](&a))
		if !strings.Contains(r.Name, "used after arena.Reset") || r.Main != nil {
			t.Errorf("the record is %.200v", r)
		}
		if kept.Name == want.Name || string(kept.Data) == string(want.Data) || kept.Main.Price == want.Main.Price || *kept.Done == *want.Done ||
			*kept.Count == *want.Count || kept.Numbers[1] == want.Numbers[1] || len(kept.Labels) > 0 || kept.Items[0].Text == want.Items[0].Text {
			t.Errorf("its parts are %.400v", kept)
		}
	})
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestLargeMemoryStaysOnlyWhileItIsUsed(t *testing.T) {
	skipIfPoisoning(t)
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		huge := must(c.Marshal(record{Data: make([]byte, 4<<20), Numbers: make([]int64, 1<<19)}))
		small := must(c.Marshal(sample(1)))
		var a arena.Arena
		before := liveBytes()
		heldAfter := func(messages ...[]byte) int {
			for _, data := range messages {
				_ = must(0, c.UnmarshalIn(&a, data, arena.New[record](&a)))
				a.Reset()
			}
			return liveBytes() - before
		}
		if held := heldAfter(small, huge); held > 1<<20 {
			t.Errorf("after one huge message it holds %d bytes", held)
		}
		if held := heldAfter(huge, huge); held < 8<<20 {
			t.Errorf("while they keep coming it holds only %d bytes", held)
		}
		if held := heldAfter(small, small, small, small, small, small, small); held > 1<<20 {
			t.Errorf("once they stop it holds %d bytes", held)
		}
		runtime.KeepAlive([]any{&a, huge})
	})
}

func TestMaxMemoryHoldsInAnArena(t *testing.T) {
	inEachFormat(t, options{maxMemory: 100 << 10}, func(t *testing.T, c codec) {
		var a arena.Arena
		for _, large := range []record{
			{Items: make([]item, 5000)}, {Name: strings.Repeat("a", 200<<10)}, {Data: make([]byte, 200<<10)},
			{Main: &item{Tags: strings.Fields(strings.Repeat(strings.Repeat("a", 100)+" ", 2000))}},
		} {
			for range 3 { // so that the arena comes to have room
				err := c.UnmarshalIn(&a, must(c.Marshal(large)), new(record))
				if e, ok := errors.AsType[*json.LimitError](err); !ok || e.Limit != "MaxMemory" {
					t.Fatalf("got %v", err)
				}
				var got record
				transfer(t, c, &a, sample(2), &got)
				equal(t, &got, sample(2))
				a.Reset()
			}
		}
	})
}

func TestFailedCallsTakeMemoryInProportion(t *testing.T) {
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		data, before := must(c.Marshal(item{Text: "some text", Tags: []string{"cut off"}})), liveBytes()
		for range 20 {
			if c.UnmarshalIn(&a, data[:len(data)-3], new(item)) == nil {
				t.Fatal("no error")
			}
		}
		if held := liveBytes() - before; held > 1<<20 {
			t.Errorf("the arena holds %d bytes", held)
		}
		runtime.KeepAlive(&a)
	})
}

func TestATargetThatSitsOutARound(t *testing.T) {
	type account struct{ ID int }
	type payment struct {
		From, To *account
		Notes    []string
		Labels   map[string]int
	}
	var a arena.Arena
	var p payment
	decode := func(text string, target any) { _ = must(0, json.UnmarshalIn(&a, []byte(text), target)) }
	for round := range 9 {
		decode(`{"To": {"ID": 9}, "Notes": ["old"], "Labels": {"n": 0}}`, &p)
		for range round % 3 {
			a.Reset()
			decode(`{}`, new(account))
		}
		a.Reset()
		other := arena.New[payment](&a)
		decode(`{"To": {"ID": 3}, "Notes": ["other"], "Labels": {"n": 3}}`, other)
		decode(`{"From": {"ID": 1}, "To": {"ID": 2}, "Notes": ["new"], "Labels": {"n": 1}}`, &p)
		equal(t, []payment{p, *other}, []payment{
			{&account{1}, &account{2}, []string{"new"}, map[string]int{"n": 1}},
			{nil, &account{3}, []string{"other"}, map[string]int{"n": 3}},
		})
		a.Reset()
	}
}

func TestATargetMayStartAsACopyOfALiveValue(t *testing.T) {
	var a arena.Arena
	var got record
	for n := range 4 {
		base := arena.New[record](&a)
		_ = must(0, json.UnmarshalIn(&a, must(json.Marshal(sample(n))), base))
		got = *base
		_ = must(0, json.UnmarshalIn(&a, []byte(`{"Main": {"Price": -1}, "Labels": {"more": "m"}}`), &got))
		want := sample(n)
		want.Main.Price, want.Labels["more"] = -1, "m"
		equal(t, &got, want)
		a.Reset()
	}
}

func TestATargetKeepsNothingOfAHugeMessage(t *testing.T) {
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		var got item
		transfer(t, c, &a, item{Text: "secret", Tags: []string{strings.Repeat("x", 2<<20)}}, &got)
		a.Reset()
		transfer(t, c, &a, struct {
			Price float64 `protobuf:"2"`
		}{1}, &got)
		equal(t, got, item{Price: 1})
	})
}

func TestAMapOfTheUsersKeepsItsOwnEntries(t *testing.T) {
	var a arena.Arena
	got := map[string]string{"default": "kept"}
	for _, key := range []string{"a", "b", "c"} {
		_ = must(0, json.UnmarshalIn(&a, fmt.Appendf(nil, `{%q: "new"}`, key), &got))
		equal(t, got, map[string]string{"default": "kept", key: "new"})
		a.Reset()
	}
}

func TestAnArenaGrowsWithTheResultsNotTheInput(t *testing.T) {
	type part struct {
		Data []byte `protobuf:"8"`
	}
	inEachFormat(t, options{}, func(t *testing.T, c codec) {
		var a arena.Arena
		data, before := must(c.Marshal(record{Name: strings.Repeat("x", 20<<10), Data: []byte("id")})), liveBytes()
		for range 1000 {
			_ = must(0, c.UnmarshalIn(&a, data, arena.New[part](&a)))
		}
		if held := liveBytes() - before; held > 1<<20 {
			t.Errorf("the arena holds %d bytes", held)
		}
		runtime.KeepAlive(&a)
	})
}
