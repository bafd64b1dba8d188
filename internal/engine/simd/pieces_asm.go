//go:build (amd64 || arm64) && !purego

package simd

import (
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The kernels that have no stack frame cannot call [Yield]. Given more than a piece, they
// jump to these functions, which call them back with one piece at a time.

// resumeScanString goes on where [ScanString] has found nothing wrong before s[i],
// which may be in the middle of a character.
//
//nolint:unused // only the assembly calls it
func resumeScanString(s string, i int) (end int, validUTF8 bool) {
	for i, validUTF8 = charStart(s, i-1), true; ; i = end {
		cut, valid := nextPiece(s, i), false
		end, valid = ScanString(s[:cut], i)
		if validUTF8 = validUTF8 && valid; end < cut || end == len(s) {
			return end, validUTF8
		}
	}
}

//nolint:unused // only the assembly calls it
func resumeSkipSpace(s string, i int) int {
	for {
		cut := nextPiece(s, i)
		if i = SkipSpace(s[:cut], i); i < cut || i == len(s) {
			return i
		}
	}
}

//nolint:unused // only the assembly calls it
func validUTF8InPieces(s string) bool {
	for s != "" {
		cut := nextPiece(s, 0)
		if !ValidUTF8(s[:cut]) {
			return false
		}
		s = s[cut:]
	}
	return true
}

//nolint:unused // only the assembly calls it
func copyUTF8InPieces(dst *byte, s string) bool {
	out, valid := mem.KernelOutput(dst, len(s)), true
	for s != "" {
		cut := nextPiece(s, 0)
		valid = CopyUTF8(&out[0], s[:cut]) && valid
		out, s = out[cut:], s[cut:]
	}
	return valid
}

// charStart returns the index of the character that s[i] belongs to. If there is none,
// the text is invalid wherever it is cut. It requires i >= 3.
//
//nolint:unused // as its callers
func charStart(s string, i int) int {
	for back := range utf8.UTFMax {
		if utf8.RuneStart(s[i-back]) {
			return i - back
		}
	}
	return i
}

// nextPiece yields, and returns the end of the piece that starts at s[i].
//
//nolint:unused // as its callers
func nextPiece(s string, i int) int {
	Yield()
	if len(s)-i <= pieceSize {
		return len(s)
	}
	return charStart(s, i+pieceSize)
}
