package mem

import "unsafe"

// These copy short strings in a hot loop, whose registers a call of memmove would spill.
// Each is small enough to be inlined, which together they are not.

// CopyEnds copies n bytes by one move of a T from their start and one up to
// their end. So n must be from one to two times the size of a T.
func CopyEnds[T [4]byte | [8]byte | [16]byte](to, from unsafe.Pointer, n int) {
	var piece T
	last := n - len(piece)
	*(*T)(to) = *(*T)(from)
	*(*T)(unsafe.Add(to, last)) = *(*T)(unsafe.Add(from, last))
}

// Copy32 copies 32 bytes without the test for overlap that one assignment would have.
func Copy32(to, from unsafe.Pointer) {
	*(*[16]byte)(to) = *(*[16]byte)(from)
	*(*[16]byte)(unsafe.Add(to, 16)) = *(*[16]byte)(unsafe.Add(from, 16))
}

// CopyLong copies more than 32 bytes.
func CopyLong(to, from unsafe.Pointer, n int) {
	for n > 0 {
		n = max(n-32, 0)
		Copy32(unsafe.Add(to, n), unsafe.Add(from, n))
	}
}

// CopyWords copies from 8 to 32 bytes, with no branch on their number.
func CopyWords(to, from unsafe.Pointer, n int) {
	for at := 0; at < 32; at += 8 {
		*(*[8]byte)(unsafe.Add(to, min(at, n-8))) = *(*[8]byte)(unsafe.Add(from, min(at, n-8)))
	}
}

// CopyBytes copies a few bytes.
func CopyBytes(to, from unsafe.Pointer, n int) {
	for at := range n {
		*(*byte)(unsafe.Add(to, at)) = *(*byte)(unsafe.Add(from, at))
	}
}
