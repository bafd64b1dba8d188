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

	owner *supply // nil unless borrowed from an Arena
	next  *List   // in the owner's stack of spare lists
}

// NewList returns a list that starts with the memory of s, which may be nil.
// No one else ever gets its memory, so its addresses may be given to users.
func NewList(t *Type, s Slice) *List {
	l := &List{slice: s, size: t.Size, typ: t}
	l.value = t.slice(&l.slice)
	return l
}

// At returns the address of element i, which may be one past those there are.
// The list then grows, and earlier addresses go stale.
func (l *List) At(i int) unsafe.Pointer {
	if i >= l.slice.Cap {
		l.grow()
	}
	return unsafe.Add(l.slice.Data, uintptr(i)*l.size)
}

func (l *List) grow() {
	before, more := l.slice.Cap, 1
	if l.owner != nil {
		more = max(before, 1) // append would grow by a quarter
	}
	l.slice.Len = before
	l.value.Grow(more)
	if l.owner != nil {
		l.owner.arena.listBytes += uintptr(l.slice.Cap-before) * l.size
	}
}

// Elements returns the first n elements of l, whose type must be T.
func Elements[T any](l *List, n int) []T { return unsafe.Slice((*T)(l.slice.Data), n) }

// Keep ends the use of the list and returns its first n elements as a slice.
func (l *List) Keep(n int) Slice {
	if l.owner == nil {
		return Slice{l.slice.Data, n, l.slice.Cap}
	}
	arena := l.owner.arena
	kept := Slice{arena.Make(l.typ, n), n, n}
	if l.typ.hasPointers {
		arena.window, l.slice.Len = kept, n
		reflect.Copy(l.typ.slice(&arena.window), l.value)
		arena.window.Data = nil
	} else {
		copy(l.bytes(kept.Data, n), l.bytes(l.slice.Data, n))
	}
	l.Drop(n)
	return kept
}

// Drop ends the use of the list, of which n elements may have been written.
func (l *List) Drop(n int) {
	if l.owner == nil {
		return
	}
	l.clear(n)
	l.owner.arena.listUse = max(l.owner.arena.listUse, uintptr(n)*l.size)
	l.Return()
}

// Return ends the use of a borrowed list whose memory is zero again.
func (l *List) Return() { l.next, l.owner.spare = l.owner.spare, l }

func (l *List) clear(n int) {
	if n = min(n, l.slice.Cap); l.typ.hasPointers {
		l.slice.Len = n
		l.value.Clear()
	} else {
		clear(l.bytes(l.slice.Data, n))
	}
}

func (l *List) bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*l.size)
}
