package mem

import "unsafe"

const (
	minBuffer = 4 << 10

	// A buffer up to smallBuffer is always kept for the next call, and one up
	// to maxBuffer until maxIdle calls in a row have left most of it unused.
	smallBuffer = 64 << 10
	maxBuffer   = 8 << 20
	maxIdle     = 8
)

// A Buffer is working space that a pool keeps between calls. Its user counts
// the bytes written, and may write past them.
type Buffer struct {
	B    []byte // as long as its capacity
	idle int
}

// Reserve makes room for more bytes after the first n.
func (b *Buffer) Reserve(n, more int) {
	if more > len(b.B)-n {
		b.grow(n, more)
	}
}

// At returns the address of B[n], unchecked: Reserve must have made room for
// all that is written there.
func (b *Buffer) At(n int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.B)), n)
}

// grow doubles the buffer, or fits it to one large request, so that a large
// payload is written once and Detach can give it away.
func (b *Buffer) grow(n, more int) {
	grown := make([]byte, max(2*len(b.B), n+more+more/32, minBuffer))
	copy(grown, b.B[:n])
	b.B = grown
}

// ReserveFront is Reserve for a user that writes from the end towards the
// start: it makes room for more bytes before the last n.
func (b *Buffer) ReserveFront(n, more int) {
	if more > len(b.B)-n {
		b.growFront(n, more)
	}
}

func (b *Buffer) growFront(n, more int) {
	written := b.B[len(b.B)-n:]
	b.grow(0, n+more)
	copy(b.B[len(b.B)-n:], written)
}

// Detach returns the first n bytes for the caller to keep.
func (b *Buffer) Detach(n int) []byte {
	written := b.B[:n]
	if len(b.B) > maxBuffer && n > len(b.B)-len(b.B)/8 {
		b.B = nil
		return written
	}
	out := make([]byte, len(written))
	copy(out, written)
	return out
}

// Trim ends a call that used n bytes, and drops the buffer if it is oversized.
func (b *Buffer) Trim(n int) {
	if len(b.B) <= smallBuffer {
		return
	}
	if b.idle++; n > len(b.B)/4 {
		b.idle = 0
	}
	if b.idle > maxIdle || len(b.B) > maxBuffer {
		*b = Buffer{}
	}
}
