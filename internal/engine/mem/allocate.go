package mem

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

// maxTiny is the largest value without pointers that may lie in a block. The runtime packs
// those too, and so allows a finalizer on one that does not start its allocation.
const maxTiny = 15

var stringType = TypeFor[string]()

// New returns the address of a new zero value.
func (a *Allocator) New(t *Type) Pointer {
	var p unsafe.Pointer
	switch {
	case a.inArena(t):
		a.Charge(uint64(t.Size))
		p = a.arena.now.array(t, 1)
	case !t.hasPointers:
		p = a.pointerFree(t, 1)
	default:
		a.Charge(uint64(t.Size))
		switch t.shape { // reflect takes a third longer
		case reflect.String:
			p = unsafe.Pointer(new(string))
		case reflect.Pointer:
			p = unsafe.Pointer(new(unsafe.Pointer))
		case reflect.Slice:
			p = unsafe.Pointer(new(Slice))
		default:
			p = reflect.New(t.Reflect).UnsafePointer()
		}
	}
	if CheckBounds {
		return bounded(p, t.Size)
	}
	return Pointer{p: p}
}

func (a *Allocator) inArena(t *Type) bool { return a.arena != nil && !t.exposed }

// InArena reports whether the call takes its memory from an arena.
func (a *Allocator) InArena() bool { return a.arena != nil }

// Pointee is [Pointer.Deref], but first points a nil pointer at a new zero value.
func (a *Allocator) Pointee(t *Type, p Pointer) Pointer {
	if p.HoldsNil() {
		p.SetPointer(a.New(t))
	}
	return p.Deref(t)
}

// CapacityFor returns how many values to allocate when the input declares that n > 0 will
// follow: n while the call's budget lasts, and then one. So memory allocated from lengths
// that the input declares stays in proportion to the input.
func (a *Allocator) CapacityFor(t *Type, n int) int {
	need := uint64(n) * uint64(t.Size)
	a.Expect(need)
	if !a.declare(need) {
		return 1
	}
	return n
}

// declare takes bytes from the call's budget, if it has them.
func (a *Allocator) declare(need uint64) bool {
	if need > min(budgetPerByte*uint64(a.input)+minBudget-a.declared, math.MaxInt/2) {
		return false
	}
	a.declared += need
	return true
}

// Grow makes room in the slice at s for n > 0 more elements, which are zero. The first
// allocation is exact, and later ones at least double it.
func (a *Allocator) Grow(t *Type, s *Slice, n int) {
	if s.Len == 0 {
		a.makeSlice(t, s, n)
		return
	}
	n = max(n, s.Len)
	a.Charge(uint64(n) * uint64(t.Size))
	if a.inArena(t) {
		a.arena.now.grow(t, s, n)
		return
	}
	s.Cap = s.Len
	t.slice(s).Grow(n)
	s.Cap = s.Len + n
}

// makeSlice sets the slice at s to an empty one with room for n > 0 zero values. On the heap
// they have an allocation to themselves, unless they are tiny and have no pointers.
func (a *Allocator) makeSlice(t *Type, s *Slice, n int) {
	if !t.hasPointers && !a.inArena(t) {
		*s = Slice{a.pointerFree(t, n), 0, n}
		return
	}
	switch a.Charge(uint64(n) * uint64(t.Size)); {
	case a.inArena(t):
		s.data = a.arena.now.array(t, n)
	case t == stringType:
		s.data = unsafe.Pointer(unsafe.SliceData(make([]string, n)))
	case t.inDataWord: // the collector sees in it just one pointer
		s.data = unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, n)))
	case n == 1:
		s.data = reflect.New(t.Reflect).UnsafePointer()
	default: // unlike reflect.MakeSlice, growing allocates no header
		s.Len, s.Cap = 0, 0
		t.slice(s).Grow(n)
		prefetchNext(s.data, s.Cap*int(t.Size))
	}
	s.Len, s.Cap = 0, n
}

// pointerFree returns n zero values without pointers, on the heap.
func (a *Allocator) pointerFree(t *Type, n int) unsafe.Pointer {
	size := n * int(t.Size)
	switch {
	case size == 0:
		return EmptySlice().data
	case size > maxTiny || a.mode != ownership.Shared || a.arena != nil:
		a.Charge(uint64(size))
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	case (a.back-size)&-t.align < a.front:
		a.openBlock(size, -1)
	}
	a.back = (a.back - size) & -t.align
	p := unsafe.Add(a.block, a.back)
	if size == 8 { // the last string's copy may have written past its end
		*(*[8]byte)(p) = [8]byte{}
	} else {
		clear(unsafe.Slice((*byte)(p), size))
	}
	return p
}

// Keep ends the use of a list, and sets the slice at s to its first n > 0 elements.
func (a *Allocator) Keep(l *List, n int, s *Slice) {
	if l.refund(); !l.pooled {
		a.Charge(uint64(n) * uint64(l.size))
		*s = Slice{l.slice.data, n, l.slice.Cap}
		return
	}
	a.makeSlice(l.typ, s, n)
	switch s.Len = n; {
	case l.typ == stringType:
		moveOut[string](l, s)
		return
	case l.typ.inDataWord:
		moveOut[unsafe.Pointer](l, s)
		return
	case l.typ.hasPointers:
		l.slice.Len = n
		reflect.Copy(l.typ.slice(s), l.value)
	default:
		copy(l.bytes(s.data, n), l.bytes(l.slice.data, n))
	}
	l.Drop(n)
}

// moveOut is the end of Keep without reflection.
func moveOut[T any](l *List, s *Slice) {
	waiting := Elements[T](l, s.Len)
	copy(unsafe.Slice((*T)(s.data), s.Len), waiting)
	clear(waiting)
	l.Used(s.Len)
}

// MakeMap sets the map at p, if that is nil, to a new one with room for n entries, and
// counts those against the limit.
//
// The input may merely declare n, and its keys may repeat, so the room is bounded. The
// runtime rounds it up, and a map takes four times as much of the budget as a slice.
func (a *Allocator) MakeMap(m *Map, p Pointer, n int) {
	if a.meter != nil {
		a.meter.chargeMap(m, p, n)
	}
	if !p.HoldsNil() {
		return
	}
	if n = min(n, m.pending); n > smallMap && !a.declare(4*MapCost(m.Key.Size, m.Elem.Size, n, true)) {
		n = smallMap
	}
	m.makeIn(a.arena, p, n)
}

// MakeMapFor is MakeMap for n entries that have been read, in a call without a limit.
func (a *Allocator) MakeMapFor(m *Map, p Pointer, n int) {
	if p.HoldsNil() {
		m.makeIn(a.arena, p, n)
	}
}
