//go:build checkbounds

package mem

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/ownership"
)

// outOfBounds runs f, and reports whether one of this package's checks stopped it.
func outOfBounds(t *testing.T, f func()) (stopped bool) {
	defer func() {
		p := recover()
		if stopped = strings.HasPrefix(fmt.Sprint(p), "wirefit: out of bounds"); p != nil && !stopped {
			t.Errorf("panic of another kind: %v", p)
		}
	}()
	f()
	return false
}

func TestAccessOutOfBoundsPanics(t *testing.T) {
	type record struct{ A, B, C uint32 }
	const word = int(WordSize)
	recordType := TypeFor[record]()
	text := func(n int) string { return string(make([]byte, n, 1000)) }
	bytes := func(n int) Pointer { return StringData(String(make([]byte, 1000)[:n])) }
	records := func(n, capacity int) *Slice { return As[Slice](PointerTo(new(make([]record, n, capacity)))) }
	block := func() *Allocator {
		a := new(Allocator)
		a.Begin(nil, ownership.Shared, new(Density), 0, 0)
		a.openBlock(32, 0)
		return a
	}
	view := func(n int) Reader {
		v := new(View)
		v.Open(text(n))
		return v.Reader()
	}
	reserved := func(reserve func(*Buffer, int, int)) *Buffer {
		b := new(Buffer)
		reserve(b, 0, 10)
		reserve(b, 10, Slack)
		return b
	}

	// Each access is in bounds with the first number, and out of them with the second.
	for name, c := range map[string]struct {
		in, out int
		access  func(n int)
	}{
		"Load64":         {2, 3, func(i int) { Load64(text(10), i) }},
		"Load64 before":  {0, -1, func(i int) { Load64(text(10), i) }},
		"Load32":         {6, 7, func(i int) { Load32(text(10), i) }},
		"field offset":   {12, 13, func(n int) { PointerTo(new(record)).Add(uintptr(n)) }},
		"field type":     {8, 12, func(n int) { As[uint32](PointerTo(new(record)).Add(uintptr(n))) }},
		"wider type":     {0, 8, func(n int) { As[uint64](PointerTo(new(record)).Add(uintptr(n))) }},
		"nil":            {1, 0, func(n int) { As[byte]([]Pointer{{}, bytes(1)}[n]) }},
		"Index":          {2, 3, func(i int) { PointerTo(new([3]record)).Index(i, 12) }},
		"Index before":   {0, -1, func(i int) { PointerTo(new([3]record)).Index(i, 12) }},
		"next element":   {8, 12, func(n int) { As[uint32](PointerTo(new([3]record)).Index(0, 12).Add(uintptr(n))) }},
		"AsSlice":        {3, 4, func(n int) { AsSlice[uint32](PointerTo(new(record)), n) }},
		"StringAt":       {5, 6, func(n int) { StringAt(bytes(5), n) }},
		"Raw":            {5, 6, func(n int) { bytes(5).Raw(n) }},
		"HoldsNil":       {word, word - 1, func(n int) { bytes(n).HoldsNil() }},
		"SetPointer":     {word, word - 1, func(n int) { bytes(n).SetPointer(Pointer{}) }},
		"Deref":          {12, 13, func(n int) { PointerTo(new(new(record))).Deref(recordType).Raw(n) }},
		"Target":         {12, 13, func(n int) { Target(new(record)).Raw(n) }},
		"AddressOf":      {12, 13, func(n int) { AddressOf(reflect.ValueOf(new(record)).Elem()).Raw(n) }},
		"Within":         {12, 13, func(n int) { recordType.Within(new(Unpack(record{A: 1}))).Raw(n) }},
		"DataWord":       {word, word + 1, func(n int) { new(Interface).DataWord().Raw(n) }},
		"Box":            {12, 11, func(n int) { Box(recordType, bytes(n)) }},
		"Type.Value":     {12, 11, func(n int) { recordType.Value(bytes(n)) }},
		"Type.IsClear":   {12, 11, func(n int) { recordType.IsClear(bytes(n)) }},
		"Type.New":       {12, 13, func(n int) { recordType.New().Raw(n) }},
		"Slice.Elems":    {1, 2, func(i int) { records(2, 5).Elems(recordType).Index(i, 12) }},
		"Slice.Spare":    {2, 3, func(i int) { records(2, 5).Spare(recordType).Index(i, 12) }},
		"full Slice":     {3, 2, func(n int) { records(2, n).Spare(recordType) }},
		"List.At":        {12, 13, func(n int) { new(Lists).Borrow(recordType).At(0).Raw(n) }},
		"List.At far":    {0, 100, func(i int) { new(Lists).Borrow(recordType).At(i) }},
		"Elements":       {0, 1, func(n int) { Elements[record](new(Lists).Borrow(recordType), n) }},
		"Allocator.New":  {12, 13, func(n int) { block().New(recordType).Raw(n) }},
		"Take":           {32, 33, func(n int) { block().Take(1).Raw(n) }},
		"TryAllocScalar": {4, 5, func(n int) { block().TryAllocScalar(4).Raw(n) }},
		"Buffer.At":      {Slack, Slack + 1, func(n int) { reserved((*Buffer).Reserve).At(10).Raw(n) }},
		"Buffer.Last":    {Slack, Slack + 1, func(n int) { reserved((*Buffer).ReserveFront).Last(10 + n) }},
		"Buffer's end":   {4, 5, func(n int) { reserved((*Buffer).ReserveFront).Last(4).Raw(n) }},
		"Buffer after Trim": {0, 1, func(n int) {
			b := reserved((*Buffer).Reserve)
			b.Trim(10)
			b.At(0).Raw(n)
		}},
		"short View":  {Slack - 8, Slack - 7, func(i int) { view(10).Word(10 + i) }},
		"long View":   {992, 993, func(i int) { view(1000).Word(i) }},
		"Reader.Byte": {999, 1000, func(i int) { view(1000).Byte(i) }},
		"Reader.At":   {1000, 1001, func(i int) { view(1000).At(i) }},
		"Copy32 to":   {32, 31, func(n int) { Copy32(bytes(n), bytes(32)) }},
		"Copy32 from": {32, 31, func(n int) { Copy32(bytes(32), bytes(n)) }},
		"CopyLong":    {40, 41, func(n int) { CopyLong(bytes(40), bytes(50), n) }},
		"CopyEnds":    {10, 11, func(n int) { CopyEnds[[8]byte](bytes(20), bytes(10), n) }},
		"CopyBytes":   {3, 4, func(n int) { CopyBytes(bytes(3), bytes(9), n) }},
		"Fill":        {3, 4, func(n int) { Fill(bytes(3), text(n)) }},
	} {
		t.Run(name, func(t *testing.T) {
			if outOfBounds(t, func() { c.access(c.in) }) {
				t.Errorf("panics with %d, which is in bounds", c.in)
			}
			if !outOfBounds(t, func() { c.access(c.out) }) {
				t.Errorf("no panic with %d", c.out)
			}
		})
	}
}
