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

// New returns the address of a new zero value.
func (a *Allocator) New(t *Type) Pointer {
	if CheckBounds {
		return bounded(a.array(t, 1), t.Size)
	}
	return Pointer{p: a.array(t, 1)}
}

// array returns the address of n > 0 new zero values in a row. Unless they are tiny and
// have no pointers, they have an allocation to themselves.
func (a *Allocator) array(t *Type, n int) unsafe.Pointer {
	if !t.hasPointers {
		return a.pointerFree(t, n)
	}
	a.Charge(uint64(n) * uint64(t.Size))
	switch {
	case t == stringType && n == 1:
		return unsafe.Pointer(new(string))
	case t == stringType:
		return unsafe.Pointer(unsafe.SliceData(make([]string, n)))
	case t.inDataWord: // the collector sees in it just one pointer
		return unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, n)))
	case n == 1:
		return reflect.New(t.Reflect).UnsafePointer()
	}
	return a.allocate(t, n)
}

var stringType = TypeFor[string]()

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
	if need > min(a.budget, math.MaxInt/2) {
		return 1
	}
	a.budget -= need
	return n
}

// Grow makes room in the slice at s for n > 0 more elements, which are zero. The first
// allocation is exact, and later ones at least double it.
func (a *Allocator) Grow(t *Type, s *Slice, n int) {
	if s.Len == 0 {
		s.data, s.Cap = a.array(t, n), n
		return
	}
	n = max(n, s.Len)
	a.Expect(uint64(n) * uint64(t.Size))
	s.Cap = s.Len
	t.slice(s).Grow(n)
	a.Charge(uint64(s.Cap-s.Len) * uint64(t.Size))
}

// pointerFree returns n zero values without pointers.
func (a *Allocator) pointerFree(t *Type, n int) unsafe.Pointer {
	size := n * int(t.Size)
	switch padding := -a.used & (t.align - 1); {
	case size == 0:
		return EmptySlice().data
	case size > maxTiny || a.mode != ownership.Shared:
		a.Charge(uint64(size))
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	case padding+size <= a.size-a.used:
		a.used += padding
	default:
		a.openBlock(size, -1)
	}
	p := a.TryAlloc(size).p
	if size <= 8 && a.size-a.used >= 8 { // the last string's copy may have written past its end
		*(*[8]byte)(p) = [8]byte{}
	} else {
		clear(unsafe.Slice((*byte)(p), size))
	}
	return p
}

// allocate returns memory for n values. Unlike reflect.MakeSlice, growing a nil slice
// allocates no header.
func (a *Allocator) allocate(t *Type, n int) unsafe.Pointer {
	a.header.Len, a.header.Cap = 0, 0
	t.slice(&a.header).Grow(n)
	fresh := a.header
	a.header.data = nil
	prefetchNext(fresh.data, fresh.Cap*int(t.Size))
	return fresh.data
}
