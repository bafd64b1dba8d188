package mem

import "unsafe"

// These serve a kernel that fills lists and blocks itself, and the codec that calls it.

// Room returns how many elements lie in a row from element i on, for which [List.At] must
// have been called.
func (l *List) Room(i int) int { return l.slice.Cap - i }

// Room returns the spare bytes of the open block, from the start of which [Allocator.Take] takes.
func (a *Allocator) Room() []byte {
	if a.front == a.back {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(a.block, a.front)), a.Spare())
}

// Used is [List.Drop] for a borrowed list that its user has cleared, without reflection.
func (l *List) Used(n int) {
	l.lists.use = max(l.lists.use, uintptr(n)*l.size)
	l.Return()
}

// MakeMapFor is [Allocator.MakeMap] for n entries that have been read, in a call without a limit.
func (a *Allocator) MakeMapFor(m *Map, p Pointer, n int) {
	if p.HoldsNil() {
		m.makeIn(a.arena, p, n)
	}
}
