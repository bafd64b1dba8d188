package mem

import "unsafe"

// These tell a kernel how much it may fill before it has to return.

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
