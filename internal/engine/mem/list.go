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

	lists   *Lists
	charged uint64 // for the elements that it is known to hold
	pooled  bool
	next    *List // in the stack of spare lists
}

// Lists lends lists, and keeps their memory from call to call. The zero Lists is ready.
type Lists struct {
	spare []*List // by Type.index
	bytes uintptr // in the lists that it lends
	use   uintptr // the most bytes that one of them has held recently
	age   int     // the number of calls that use covers
	meter meter   // its limit is zero if the call has none
}

// NewList returns a list that starts with the memory of s, which may be nil.
// No one else ever gets its memory, so its addresses may be given to users.
func (ls *Lists) NewList(t *Type, s Slice) *List {
	l := &List{slice: s, size: t.Size, typ: t, lists: ls}
	l.value = t.slice(&l.slice)
	return l
}

// List is Borrow, unless the elements are exposed to the user's methods, which may keep
// the address of their receiver.
func (ls *Lists) List(t *Type, exposed bool) *List {
	if exposed {
		return ls.NewList(t, Slice{})
	}
	return ls.Borrow(t)
}

// Borrow returns an empty list whose memory is zero. [Allocator.Keep] or Drop returns it.
func (ls *Lists) Borrow(t *Type) *List {
	if t.index < len(ls.spare) {
		if l := ls.spare[t.index]; l != nil {
			ls.spare[t.index] = l.next
			return l
		}
	}
	return ls.newPooledList(t)
}

func (ls *Lists) newPooledList(t *Type) *List {
	if missing := t.index + 1 - len(ls.spare); missing > 0 {
		ls.spare = append(ls.spare, make([]*List, missing)...)
	}
	l := ls.NewList(t, Slice{})
	l.pooled = true
	ls.bytes += unsafe.Sizeof(*l)
	return l
}

// Release ends a call.
func (ls *Lists) Release() {
	if ls.bytes > smallBuffer {
		ls.trim()
	}
}

// trim drops large lists by the same rules as large buffers.
func (ls *Lists) trim() {
	idle := false
	if ls.age++; ls.age > maxIdle {
		idle = ls.use < ls.bytes/32
		ls.use, ls.age = 0, 0
	}
	if idle || ls.bytes > MaxBuffer {
		ls.spare, ls.bytes = nil, 0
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

// Room returns how many elements lie in a row from element i on, for which At must have been called.
func (l *List) Room(i int) int { return l.slice.Cap - i }

func (l *List) grow() {
	m, before, more := &l.lists.meter, l.slice.Cap, 1
	if l.pooled || m.limit != 0 {
		more = max(before, 1) // append would grow by a quarter
	}
	if m.limit != 0 && l.size > 0 {
		// The result will hold these elements, so they are charged now and refunded when they are copied.
		held := uint64(before+1) * uint64(l.size)
		m.charge(held - l.charged)
		l.charged, more = held, int(min(uint64(more), 1+(m.limit-m.spent)/uint64(l.size)))
	}
	l.slice.Len = before
	l.value.Grow(more)
	if l.pooled {
		l.lists.bytes += uintptr(l.slice.Cap-before) * l.size
	}
}

// refund takes back what was charged for waiting elements.
func (l *List) refund() {
	if l.charged != 0 {
		l.lists.meter.spent, l.charged = l.lists.meter.spent-l.charged, 0
	}
}

// Elements returns the first n elements of l, which must have that many of type T.
func Elements[T any](l *List, n int) []T {
	if CheckBounds {
		return AsSlice[T](bounded(l.slice.data, uintptr(l.slice.Cap)*l.size), n)
	}
	return unsafe.Slice((*T)(l.slice.data), n)
}

// Drop ends the use of the list, of which n elements may have been written.
func (l *List) Drop(n int) {
	if !l.pooled {
		l.refund()
		return
	}
	l.clear(n)
	l.Used(n)
}

// Used is Drop for a borrowed list that its user has cleared, without reflection.
func (l *List) Used(n int) {
	l.lists.use = max(l.lists.use, uintptr(n)*l.size)
	l.Return()
}

// Return ends the use of a borrowed list whose memory is zero again.
func (l *List) Return() {
	l.refund()
	spare := &l.lists.spare[l.typ.index]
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
