package mem

import (
	"fmt"
	"unsafe"
)

// Slack is how many bytes past its position a hot loop may write or read without
// a check, so that it can move whole words and vectors. An encoder reserves that
// much in its [Buffer] before each value, and a [View] has that much after its limit.
// It holds any number, time or header, and two AVX2 vectors.
const Slack = 64

// Call the functions below only under "if CheckBounds". The compiler then drops the
// call from other builds, before it counts the cost of inlining the caller.

// checkRange panics unless the n bytes from offset on lie within size bytes.
// A negative int that was converted to one of its arguments fails too.
func checkRange(offset, n, size uintptr) {
	if offset > size || n > size-offset || int(size) < 0 {
		panic(fmt.Sprintf("wirefit: out of bounds: %d bytes at offset %d of %d", int(n), int(offset), int(size)))
	}
}

// bounded returns a Pointer to the size bytes at p.
func bounded(p unsafe.Pointer, size uintptr) Pointer {
	if p == nil {
		return Pointer{}
	}
	return Pointer{boundOf(size), p}
}

// check panics unless p has n bytes.
func (p Pointer) check(n uintptr) { checkRange(0, n, p.size.bytes()) }

// part returns a Pointer to the n bytes from offset on, or panics unless p has them.
func (p Pointer) part(offset, n uintptr) Pointer {
	checkRange(offset, n, p.size.bytes())
	return bounded(unsafe.Add(p.p, offset), n)
}

// rest is part for all the bytes from offset on.
func (p Pointer) rest(offset uintptr) Pointer {
	return p.part(offset, p.size.bytes()-min(offset, p.size.bytes()))
}
