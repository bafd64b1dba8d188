package mem

import "unsafe"

// These copy short strings in a hot loop, whose registers a call of memmove would spill.
// Each is small enough to be inlined, which together they are not. Both addresses must
// have as many bytes as are copied, and those must hold no pointers.

// CopyEnds copies n bytes by one move of a T from their start and one up to
// their end. So n must be from one to two times the size of a T.
func CopyEnds[T [4]byte | [8]byte | [16]byte](to, from Pointer, n int) {
	var piece T
	if CheckBounds {
		checkCopy(to, from, n, len(piece))
	}
	last := n - len(piece)
	*(*T)(to.p) = *(*T)(from.p)
	*(*T)(unsafe.Add(to.p, last)) = *(*T)(unsafe.Add(from.p, last))
}

// Copy32 copies 32 bytes without the test for overlap that one assignment would have.
func Copy32(to, from Pointer) {
	if CheckBounds {
		checkCopy(to, from, 32, 0)
	}
	copy32(to.p, from.p)
}

func copy32(to, from unsafe.Pointer) {
	*(*[16]byte)(to) = *(*[16]byte)(from)
	*(*[16]byte)(unsafe.Add(to, 16)) = *(*[16]byte)(unsafe.Add(from, 16))
}

// CopyLong copies n bytes, which must be at least 32.
func CopyLong(to, from Pointer, n int) {
	if CheckBounds {
		checkCopy(to, from, n, 32)
	}
	for n -= 32; n > 0; n -= 32 {
		*(*[16]byte)(unsafe.Add(to.p, n)) = *(*[16]byte)(unsafe.Add(from.p, n))
		*(*[16]byte)(unsafe.Add(to.p, n+16)) = *(*[16]byte)(unsafe.Add(from.p, n+16))
	}
	copy32(to.p, from.p)
}

// CopyBytes copies a few bytes.
func CopyBytes(to, from Pointer, n int) {
	if CheckBounds {
		checkCopy(to, from, n, 0)
	}
	for at := range n {
		*(*byte)(unsafe.Add(to.p, at)) = *(*byte)(unsafe.Add(from.p, at))
	}
}

// Fill copies s to the len(s) bytes that must be at to.
func Fill(to Pointer, s string) { copy(AsSlice[byte](to, len(s)), s) }

// checkCopy checks a copy of n bytes in moves of the given size.
func checkCopy(to, from Pointer, n, move int) {
	checkRange(0, uintptr(move), uintptr(n))
	to.check(uintptr(n))
	from.check(uintptr(n))
}
