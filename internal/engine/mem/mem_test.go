package mem

import (
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

func TestSliceLayout(t *testing.T) {
	s := make([]int32, 2, 5)
	if got, want := *(*Slice)(unsafe.Pointer(&s)), (Slice{unsafe.Pointer(&s[0]), 2, 5}); got != want {
		t.Errorf("header is %v, want %v", got, want)
	}
}

func TestInterfaceLayout(t *testing.T) {
	n := 7
	for _, v := range []any{
		0, n, "text", &n, map[int]int{1: 2}, []int{3}, struct{}{}, [0]*int{},
		struct{ P *int }{&n}, [1]*int{&n}, struct{ P, Q *int }{&n, nil},
		struct {
			_ struct{}
			P *int
		}{P: &n},
	} {
		words, typ := Unpack(v), TypeOf(reflect.TypeOf(v))
		if words.Type != typ.ID || !reflect.DeepEqual(words.Pack(), v) {
			t.Errorf("%T: the words are not type and data", v)
		}
		if got := typ.Value(typ.Within(&words)).Interface(); !reflect.DeepEqual(got, v) {
			t.Errorf("%T: Within finds %v, want %v", v, got, v)
		}
	}
	var s fmt.Stringer = time.Second
	if got := Dynamic(PointerTo(&s)); got != time.Second {
		t.Errorf("Dynamic = %v", got)
	}
	if words := (*Interface)(unsafe.Pointer(&s)); *(*time.Duration)(words.data) != time.Second {
		t.Error("the data word of an interface with methods is elsewhere")
	}
}

func TestValuesSurviveCollection(t *testing.T) {
	type record struct {
		Name *string
		N    int
	}
	var alloc Allocator
	var kept [][]record
	for call := range 20 {
		alloc.Begin(nil, ownership.Mode(call%2), new(Density), 1000, 0)
		for n := 1; n < 300; n += 1 + n/4 {
			list := alloc.Lists().Borrow(TypeFor[record]())
			for i := range n {
				r := As[record](list.At(i))
				if *r != (record{}) {
					t.Fatalf("a borrowed list holds %v", *r)
				}
				r.Name, r.N = As[string](alloc.New(TypeFor[string]())), i
				*r.Name = String(alloc.Copy(strconv.Itoa(i), 100))
			}
			var s Slice
			alloc.Keep(list, n, &s)
			kept = append(kept, *(*[]record)(unsafe.Pointer(&s)))
		}
		alloc.End(1000)
		alloc.Reset()
		runtime.GC()
	}
	for _, records := range kept {
		for i, r := range records {
			if r.N != i || *r.Name != strconv.Itoa(i) || cap(records) != len(records) {
				t.Fatalf("record %d of %d (capacity %d) is %d, %q", i, len(records), cap(records), r.N, *r.Name)
			}
		}
	}
}

func TestDensityFitsRecordsAndLists(t *testing.T) {
	for name, need := range map[string]func(input int) int{
		"records":   func(input int) int { return input - 90 },
		"envelopes": func(int) int { return 40 },
		"lists":     func(input int) int { return input / 3 },
	} {
		var d Density
		for i := range 50 {
			input := 100 + i*371%700
			d.learn(input, need(input), 0, 0)
		}
		for input := 100; input < 800; input += 50 {
			if got, want := d.whole(input), need(input); got < want-2 || got > want+want/16+8 {
				t.Errorf("%s: %d bytes for an input of %d, want %d", name, got, input, want)
			}
		}
	}
}

func TestBufferKeepsNothingLarge(t *testing.T) {
	var b Buffer
	for _, size := range []int{100, 1 << 20, 2 * MaxBuffer, 100} {
		b.Reserve(0, 3)
		copy(b.B, "abc")
		b.Reserve(3, size)
		if len(b.B) < 3+size || string(b.Detach(b.B[:3])) != "abc" {
			t.Fatalf("room for %d is %d, and starts with %q", size, len(b.B), b.B[:3])
		}
		if b.Trim(size); len(b.B) > smallBuffer {
			t.Errorf("%d bytes are kept", len(b.B))
		}
		if l := takeLargeBuffer(); len(l.b) > MaxBuffer {
			t.Errorf("%d bytes are pooled", len(l.b))
		}
	}
}

func TestIdleLargeBuffersAreDropped(t *testing.T) {
	var b Buffer
	b.Reserve(0, 4<<20)
	b.Trim(4 << 20)
	for range maxIdle + 1 {
		b.Reserve(0, 2*smallBuffer)
		b.Trim(2 * smallBuffer)
	}
	if b.Reserve(0, 2*smallBuffer); len(b.B) >= 4<<20 {
		t.Errorf("%d bytes are still in use for %d", len(b.B), 2*smallBuffer)
	}
}
