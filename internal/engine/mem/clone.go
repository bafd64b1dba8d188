package mem

import (
	"strings"
	"unsafe"
)

// maxMove bounds one move of memory, during which a goroutine cannot be
// stopped. A large allocation tends to start a collection, which then spins
// until it can: moving megabytes at once cost a third more CPU.
const maxMove = 64 << 10

// Clone returns a copy of b that is never nil, in memory that is not cleared first.
func Clone(b []byte) []byte {
	if len(b) > maxMove {
		return join(len(b), b)
	}
	out := make([]byte, len(b))
	copy(out, b)
	prefetchNext(unsafe.Pointer(unsafe.SliceData(out)), len(b))
	return out
}

// uncleared returns n bytes, at least one, whose contents are arbitrary. Its capacity is
// all that the runtime rounds that up to.
func uncleared(n int) []byte {
	var out strings.Builder
	out.Grow(n)
	out.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(out.String()), out.Cap())[:n]
}

// Move is copy in short moves.
func Move(dst []byte, src string) {
	for len(src) > 0 {
		n := moveSome(dst, src)
		dst, src = dst[n:], src[n:]
	}
}

//go:noinline
func moveSome(dst []byte, src string) int { return copy(dst, src[:min(len(src), maxMove)]) }

// join is bytes.Join for parts of the given total size, in short moves.
func join(size int, parts ...[]byte) []byte {
	var out strings.Builder // the only public way to allocate memory that is not cleared
	out.Grow(size)
	for _, part := range parts {
		for len(part) > 0 {
			part = writeSome(&out, part)
		}
	}
	return Bytes(out.String())
}

// writeSome is not inlined, since a goroutine can be stopped at a call.
//
//go:noinline
func writeSome(out *strings.Builder, b []byte) (rest []byte) {
	n := min(len(b), maxMove)
	out.Write(b[:n])
	return b[n:]
}
