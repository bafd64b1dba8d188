package simd

import (
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// validUTF8Go reports whether s is valid UTF-8.
func validUTF8Go(s string) bool { return utf8.ValidString(s) }

// copyUTF8Go copies s to the len(s) bytes at dst, and reports whether it is
// valid UTF-8.
func copyUTF8Go(dst *byte, s string) bool {
	copy(mem.KernelOutput(dst, len(s)), s)
	return utf8.ValidString(s)
}
