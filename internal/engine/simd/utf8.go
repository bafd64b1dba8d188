package simd

import (
	"unicode/utf8"
	"unsafe"
)

// validUTF8Go reports whether s is valid UTF-8.
func validUTF8Go(s string) bool { return utf8.ValidString(s) }

// copyUTF8Go copies s to the len(s) bytes at dst, and reports whether it is
// valid UTF-8.
func copyUTF8Go(dst unsafe.Pointer, s string) bool {
	copy(unsafe.Slice((*byte)(dst), len(s)), s)
	return utf8.ValidString(s)
}
