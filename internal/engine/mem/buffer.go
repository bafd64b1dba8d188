package mem

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// MaxBuffer is the most working space that a pool or a stream keeps between calls.
const MaxBuffer = 8 << 20

const (
	minBuffer = 4 << 10

	// A buffer up to smallBuffer stays with its Buffer. A larger one is borrowed from a
	// shared pool for one call. It goes back there unless it exceeds MaxBuffer, or maxIdle
	// calls in a row have left most of it unused.
	smallBuffer = 64 << 10
	maxIdle     = 8
)

// A Buffer is working space that a pool keeps between calls. Its user counts
// the bytes written, and may write past them.
type Buffer struct {
	reserved bound // how far Reserve or ReserveFront has reached since Trim

	B     []byte // as long as its capacity
	large *largeBuffer
}

// A largeBuffer holds a large buffer while that is pooled. While it is in use, it holds
// the small buffer that it replaced.
type largeBuffer struct {
	b    []byte
	idle int
}

var largeBuffers sync.Pool

// putInPool puts a nil entry first. A pool keeps its first value where only one processor
// finds it, and a goroutine that moved between calls then grew a new buffer: that made
// encoding a 3 MB message a third slower.
func (l *largeBuffer) putInPool() {
	largeBuffers.Put((*largeBuffer)(nil))
	largeBuffers.Put(l)
}

func takeLargeBuffer() *largeBuffer {
	for {
		switch l, ok := largeBuffers.Get().(*largeBuffer); {
		case !ok:
			return new(largeBuffer)
		case l != nil:
			return l
		}
	}
}

// Reserve makes room for more bytes after the first n.
func (b *Buffer) Reserve(n, more int) {
	if CheckBounds {
		b.noteReserved(n + more)
	}
	if more > len(b.B)-n {
		b.grow(n, more)
	}
}

// ReserveFront is Reserve for a user that writes from the end towards the
// start: it makes room for more bytes before the last n.
func (b *Buffer) ReserveFront(n, more int) {
	if CheckBounds {
		b.noteReserved(n + more)
	}
	if more > len(b.B)-n {
		b.growFront(n, more)
	}
}

func (b *Buffer) noteReserved(n int) { b.reserved = boundOf(max(b.reserved.bytes(), uintptr(n))) }

// At returns the address of B[n]. Reserve must have made room for all that is
// written there. The checkbounds build requires that even if B happens to be longer.
func (b *Buffer) At(n int) Pointer {
	if CheckBounds {
		return StringData(String(b.B)).part(0, b.reserved.bytes()).rest(uintptr(n))
	}
	return Pointer{p: unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.B)), n)}
}

// Last is At for a user of ReserveFront: it returns the address of the last n bytes.
func (b *Buffer) Last(n int) Pointer {
	if CheckBounds {
		checkRange(0, uintptr(n), b.reserved.bytes())
		return StringData(String(b.B)).rest(uintptr(len(b.B) - n))
	}
	return Pointer{p: unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.B)), len(b.B)-n)}
}

// grow and growFront are not inlined, so that their callers inline.
//
//go:noinline
func (b *Buffer) grow(n, more int) {
	written := b.B[:n]
	b.replace(n + more)
	Move(b.B, String(written))
}

//go:noinline
func (b *Buffer) growFront(n, more int) {
	written := b.B[len(b.B)-n:]
	b.replace(n + more)
	Move(b.B[len(b.B)-n:], String(written))
}

// replace doubles the buffer, or fits it to one large request, so that a large
// payload is written once and Detach can give it away.
func (b *Buffer) replace(need int) {
	size := max(2*len(b.B), need+need/32, minBuffer)
	if size > smallBuffer && b.large == nil {
		b.large = takeLargeBuffer()
		if b.B, b.large.b = b.large.b, b.B; len(b.B) >= need {
			return
		}
	}
	if last := int(lastOversized.Load()); b.large != nil && last+last/32 >= need {
		for size = last + last/32; size/maxGrowth >= max(need, 2*len(b.B)); {
			size /= maxGrowth
		}
	}
	b.B = slices.Clip(uncleared(max(size, need)))
}

// lastOversized is the size of the last large result, if that was too large for any pool.
// The next call grows towards that size by factors of maxGrowth, since doubling all the
// way allocated four times the result.
var lastOversized atomic.Int64

const maxGrowth = 16

// Detach returns a part of the buffer for the caller to keep.
func (b *Buffer) Detach(written []byte) []byte {
	if len(b.B) > MaxBuffer && len(written) > len(b.B)-len(b.B)/8 {
		lastOversized.Store(int64(len(written)))
		b.B, b.large = b.large.b, nil
		clear(written[len(written):cap(written)]) // it may hold anything that was in that memory
		return written
	}
	return Clone(written)
}

// Trim ends a call that used n bytes, and gives back a large buffer.
func (b *Buffer) Trim(n int) {
	if CheckBounds {
		b.reserved = boundOf(0)
	}
	if b.large != nil {
		b.releaseLarge(n)
	}
}

func (b *Buffer) releaseLarge(n int) {
	l := b.large
	b.B, l.b, b.large = l.b, b.B, nil
	if n > MaxBuffer {
		lastOversized.Store(int64(n))
	} else if lastOversized.Load() != 0 {
		lastOversized.Store(0)
	}
	if l.idle++; n > len(l.b)/4 {
		l.idle = 0
	}
	if l.idle <= maxIdle && len(l.b) <= MaxBuffer {
		l.putInPool()
	}
}
