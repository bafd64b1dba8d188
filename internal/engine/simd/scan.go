package simd

import (
	"math/bits"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Multiplying a byte by lanes repeats it across a word.
const (
	lanes    = 0x0101010101010101
	highBits = 0x80 * lanes
)

// below sets the high bit of the first byte of w that is less than c. It may
// flag later bytes falsely, never earlier ones.
func below(w uint64, c byte) uint64 { return (w - uint64(c)*lanes) &^ w & highBits }

// equal is like below for the first byte that equals c.
func equal(w uint64, c byte) uint64 { return below(w^uint64(c)*lanes, 1) }

// scanStringGo returns the index of the first quote, backslash or control
// character in s from i on, or len(s), and whether the bytes before it are
// valid UTF-8. It requires 0 <= i <= len(s).
func scanStringGo(s string, i int) (end int, validUTF8 bool) {
	var seen uint64
	for end = i; end+8 <= len(s); end += 8 {
		w := mem.Load64(s, end)
		if stop := below(w, ' ') | equal(w, '"') | equal(w, '\\'); stop != 0 {
			seen |= w & (stop ^ (stop - 1))
			end += bits.TrailingZeros64(stop) / 8
			return end, seen&highBits == 0 || utf8.ValidString(s[i:end])
		}
		seen |= w
	}
	for ; end < len(s) && s[end] >= ' ' && s[end] != '"' && s[end] != '\\'; end++ {
		seen |= uint64(s[end])
	}
	return end, seen&highBits == 0 || utf8.ValidString(s[i:end])
}

// PassString returns the index after the string that starts at s[i] in JSON that is known to
// be valid, and whether it has an escape. The index is negative if the string is cut off. Most
// strings end within a few words, which take less time than a call of the kernel.
func PassString(s string, i int) (end int, escaped bool) {
	const short = 40
	last := min(i+short, len(s)-8)
	for i++; i <= last; i += 8 {
		w := mem.Load64(s, i)
		if stop := equal(w, '"') | equal(w, '\\'); stop != 0 {
			if i += bits.TrailingZeros64(stop) / 8; s[i] == '"' {
				return i + 1, false
			}
			break
		}
	}
	return passLongString(s, i)
}

func passLongString(s string, i int) (end int, escaped bool) {
	for ; i < len(s); i, escaped = i+len(`\n`), true {
		if i, _ = ScanString(s, i); i < len(s) && s[i] == '"' {
			return i + 1, escaped
		}
	}
	return -1, escaped
}

// skipSpaceGo returns the index of the first byte of s from i on that is not
// JSON white space, or len(s). It requires 0 <= i <= len(s).
func skipSpaceGo(s string, i int) int {
	for i < len(s) && IsSpace(s[i]) {
		i++
		if i+8 <= len(s) { // indentation
			i += bits.TrailingZeros64(mem.Load64(s, i)^' '*lanes) / 8
		}
	}
	return i
}

// IsSpace reports whether c is JSON white space.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
