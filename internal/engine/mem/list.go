package mem

import (
	"reflect"
	"unsafe"
)

// A List is a growing array of one type, in which a codec collects values
// before it knows how many there are.
type List struct {
	slice Slice // its length is set only for the moment of a reflect call
	size  uintptr
	typ   *Type
	value reflect.Value // slice, as reflect sees it

	alloc   *Allocator
	charged uint64 // for the elements that it is known to hold
	pooled  bool
	next    *List // in the alloc's stack of spare lists
}

// NewList returns a list that starts with the memory of s, which may be nil.
// No one else ever gets its memory, so its addresses may be given to users.
func (a *Allocator) NewList(t *Type, s Slice) *List {
	l := &List{slice: s, size: t.Size, typ: t, alloc: a}
	l.value = t.slice(&l.slice)
	return l
}

// List is Borrow, unless the elements are exposed to the user's methods, which may keep
// the address of their receiver.
func (a *Allocator) List(t *Type, exposed bool) *List {
	if exposed {
		return a.NewList(t, Slice{})
	}
	return a.Borrow(t)
}

// Borrow returns an empty list whose memory is zero. Keep or Drop returns it.
func (a *Allocator) Borrow(t *Type) *List {
	if t.index < len(a.spare) {
		if l := a.spare[t.index]; l != nil {
			a.spare[t.index] = l.next
			return l
		}
	}
	return a.newPooledList(t)
}

func (a *Allocator) newPooledList(t *Type) *List {
	if missing := t.index + 1 - len(a.spare); missing > 0 {
		a.spare = append(a.spare, make([]*List, missing)...)
	}
	l := a.NewList(t, Slice{})
	l.pooled = true
	a.listBytes += unsafe.Sizeof(*l)
	return l
}

// trimLists drops large lists by the same rules as large buffers.
func (a *Allocator) trimLists() {
	idle := false
	if a.listAge++; a.listAge > maxIdle {
		idle = a.listUse < a.listBytes/32
		a.listUse, a.listAge = 0, 0
	}
	if idle || a.listBytes > MaxBuffer {
		a.spare, a.listBytes = nil, 0
	}
}

// At returns the address of element i, which may be at most one past the last. The list
// then grows, and earlier addresses become invalid.
func (l *List) At(i int) Pointer {
	if i >= l.slice.Cap {
		l.grow()
	}
	if CheckBounds {
		return bounded(l.slice.data, uintptr(l.slice.Cap)*l.size).Index(i, l.size)
	}
	return Pointer{p: unsafe.Add(l.slice.data, uintptr(i)*l.size)}
}

func (l *List) grow() {
	a, before, more := l.alloc, l.slice.Cap, 1
	if l.pooled || a.Limited() {
		more = max(before, 1) // append would grow by a quarter
	}
	if a.Limited() && l.size > 0 {
		// The result will hold these elements, so they are charged now and refunded when they are copied.
		held := uint64(before+1) * uint64(l.size)
		a.Charge(held - l.charged)
		l.charged, more = held, int(min(uint64(more), 1+(a.limit-a.spent)/uint64(l.size)))
	}
	l.slice.Len = before
	l.value.Grow(more)
	if l.pooled {
		a.listBytes += uintptr(l.slice.Cap-before) * l.size
	}
}

// refund takes back what was charged for waiting elements.
func (l *List) refund() {
	if l.charged != 0 {
		l.alloc.spent, l.charged = l.alloc.spent-l.charged, 0
	}
}

// Elements returns the first n elements of l, which must have that many of type T.
func Elements[T any](l *List, n int) []T {
	if CheckBounds {
		return AsSlice[T](bounded(l.slice.data, uintptr(l.slice.Cap)*l.size), n)
	}
	return unsafe.Slice((*T)(l.slice.data), n)
}

// Keep ends the use of the list and returns its first n elements as a slice.
func (l *List) Keep(n int) Slice {
	alloc := l.alloc
	if l.refund(); !l.pooled {
		alloc.Charge(uint64(n) * uint64(l.size))
		return Slice{l.slice.data, n, l.slice.Cap}
	}
	kept := Slice{alloc.array(l.typ, n), n, n}
	if l.typ.hasPointers {
		alloc.header, l.slice.Len = kept, n
		reflect.Copy(l.typ.slice(&alloc.header), l.value)
		alloc.header.data = nil
	} else {
		copy(l.bytes(kept.data, n), l.bytes(l.slice.data, n))
	}
	l.Drop(n)
	return kept
}

// Drop ends the use of the list, of which n elements may have been written.
func (l *List) Drop(n int) {
	if !l.pooled {
		l.refund()
		return
	}
	l.clear(n)
	l.alloc.listUse = max(l.alloc.listUse, uintptr(n)*l.size)
	l.Return()
}

// Return ends the use of a borrowed list whose memory is zero again.
func (l *List) Return() {
	l.refund()
	spare := &l.alloc.spare[l.typ.index]
	l.next, *spare = *spare, l
}

func (l *List) clear(n int) {
	if n = min(n, l.slice.Cap); l.typ.hasPointers {
		l.slice.Len = n
		l.value.Clear()
	} else {
		clear(l.bytes(l.slice.data, n))
	}
}

func (l *List) bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*l.size)
}
