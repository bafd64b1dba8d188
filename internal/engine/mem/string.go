package mem

import (
	"encoding/binary"
	"unsafe"
)

// Load64 returns s[i:i+8] as a little-endian word. Those bytes must be within s.
func Load64(s string, i int) uint64 {
	if CheckBounds {
		checkRange(uintptr(i), 8, uintptr(len(s)))
	}
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// Load32 is like [Load64] for four bytes.
func Load32(s string, i int) uint32 {
	if CheckBounds {
		checkRange(uintptr(i), 4, uintptr(len(s)))
	}
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// String views b as a string. The bytes must not change while it is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes views s as bytes, which may be written only if s came from [String].
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// KernelOutput returns the buffer that a kernel was given as dst, which must have n bytes.
func KernelOutput(dst *byte, n int) []byte { return unsafe.Slice(dst, n) }
