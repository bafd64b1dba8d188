package simd

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Escapes says how [Escape] rewrites text. The assembly knows the offsets of
// the first three fields.
type Escapes struct {
	// byNibble holds each of " & < > that is escaped, at the index of its low
	// four bits, once per 16-byte lane.
	byNibble [32]byte
	// ascii holds the text for each character, with its length in the top byte.
	ascii [utf8.RuneSelf]uint64
	// letters holds what follows the backslash in that text, or zero if there is none.
	letters [utf8.RuneSelf]byte

	invalid string

	// Strict has [Escape] return a negative length for text that is not UTF-8.
	Strict bool
	// KeepSeparators leaves U+2028 and U+2029 as they are.
	KeepSeparators bool
}

// MustEscape holds the characters that JSON allows in a string only as escapes.
const MustEscape = "\"\\\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f" +
	"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"

// NewStrictEscapes returns strict rules that escape only [MustEscape].
func NewStrictEscapes() *Escapes {
	rules := NewEscapes(MustEscape, "")
	rules.Strict, rules.KeepSeparators = true, true
	return rules
}

// NewEscapes returns rules that escape U+2028, U+2029 and the characters in
// chars, which may be control characters and any of " \ & < >. Each byte that
// is not UTF-8 becomes invalid, at most six bytes, or stays if that is empty.
func NewEscapes(chars, invalid string) *Escapes {
	rules := &Escapes{invalid: invalid}
	for c := range rules.ascii {
		rules.ascii[c] = packText(string(rune(c)))
	}
	short := map[rune]string{
		'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`,
	}
	for _, c := range chars {
		text, ok := short[c]
		if !ok {
			text = fmt.Sprintf(`\u%04x`, c)
		}
		rules.ascii[c], rules.letters[c] = packText(text), text[1]
		if c > ' ' && c != '\\' {
			rules.byNibble[c&15], rules.byNibble[16+c&15] = byte(c), byte(c)
		}
	}
	return rules
}

func packText(text string) uint64 {
	word := [8]byte{7: byte(len(text))}
	copy(word[:], text)
	return binary.LittleEndian.Uint64(word[:])
}

// EscapeRoom is the space that [Escape] needs for n bytes of text.
func EscapeRoom(n int) int { return 6*n + mem.Slack }

// isPlainTriple reports whether w starts with three bytes that are a character whatever
// follows the first. It leaves out those that may be overlong, a surrogate or a separator.
func isPlainTriple(w uint32) bool {
	const rareLeads = 1<<0x0 | 1<<0x2 | 1<<0xd
	return w&0xc0c0f0 == 0x8080e0 && rareLeads>>(w&15)&1 == 0
}

// escapeGo writes s to dst by the given rules and returns the length of the
// result. It may overwrite all of the EscapeRoom(len(s)) bytes at dst.
func escapeGo(dst *byte, s string, rules *Escapes) int {
	out := mem.KernelOutput(dst, EscapeRoom(len(s)))
	n := 0
	for i := 0; i < len(s); {
		if i+8 <= len(s) && s[i] < utf8.RuneSelf {
			w := mem.Load64(s, i)
			binary.LittleEndian.PutUint64(out[n:], w)
			// Setting one bit makes " equal to &, and < equal to >.
			stop := w&highBits | below(w, ' ') | equal(w, '\\') | equal(w|4*lanes, '&') | equal(w|2*lanes, '>')
			plain := bits.TrailingZeros64(stop) / 8
			i, n = i+plain, n+plain
			if stop == 0 {
				continue
			}
		}
		if c := s[i]; c < utf8.RuneSelf {
			binary.LittleEndian.PutUint64(out[n:], rules.ascii[c])
			i, n = i+1, n+int(rules.ascii[c]>>56)
			continue
		}
		if i+4 <= len(s) {
			if w := mem.Load32(s, i); isPlainTriple(w) || w&0xc0e0 == 0x80c0 && w&0x1e != 0 {
				binary.LittleEndian.PutUint32(out[n:], w)
				size := 2 + int(w>>5&1)
				i, n = i+size, n+size
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case rules.Strict && size == 1:
			return -1
		case r == '\u2028' && !rules.KeepSeparators:
			n += copy(out[n:], `\u2028`)
		case r == '\u2029' && !rules.KeepSeparators:
			n += copy(out[n:], `\u2029`)
		case size == 1 && rules.invalid != "":
			n += copy(out[n:], rules.invalid)
		case i+4 <= len(s):
			n += min(size, copy(out[n:n+4], s[i:i+4]))
		default:
			n += copy(out[n:], s[i:i+size])
		}
		i += size
	}
	return n
}
