package jsonwire

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// An Unquoter reads strings. The text that it returns lasts only until it reads the next.
type Unquoter struct {
	mem.Buffer // for strings with escapes

	// Strict refuses invalid UTF-8 and half of a surrogate pair, which otherwise become U+FFFD.
	Strict bool
}

// Unquote returns the text of the string whose opening quote is at s[i].
func (u *Unquoter) Unquote(s string, i int) (text string, end int) {
	stop, valid := simd.ScanString(s, i+1)
	if valid && Peek(s, stop) == '"' {
		return s[i+1 : stop], stop + 1
	}
	return u.Unescape(s, i+1, stop, valid)
}

// unescapePiece bounds the input given to the kernel at once, since it needs room
// for all of that, wherever the string ends.
const unescapePiece = 2048

// Unescape is the rest of Unquote, given what [simd.ScanString] has found from i on.
func (u *Unquoter) Unescape(s string, i, stop int, valid bool) (text string, end int) {
	for n := 0; ; {
		switch {
		case valid:
			u.Reserve(n, stop-i)
			n += copy(u.B[n:], s[i:stop])
		case u.Strict:
			return "", fault.Failed
		default:
			u.Reserve(n, (stop-i)*len("\ufffd"))
			for _, r := range s[i:stop] {
				n += utf8.EncodeRune(u.B[n:], r)
			}
		}
		if simd.HasUnescape {
			piece := s[stop:min(stop+unescapePiece, len(s))]
			u.Reserve(n, len(piece)+1)
			read, written := simd.Unescape(u.At(n).Raw(len(piece)), piece)
			stop, n = stop+read, n+written
		}
		if i, n = u.escapes(s, stop, n); i < 0 {
			return "", fault.Failed
		}
		if c := Peek(s, i); c == '"' {
			return mem.String(u.B[:n]), i + 1
		} else if c < ' ' {
			return "", fault.Failed
		}
		stop, valid = simd.ScanString(s, i)
	}
}

var shortEscapes = [256]byte{
	'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// Escapes returns the text of a run of valid escapes at s[i].
func (u *Unquoter) Escapes(s string, i int) (text string, end int) {
	end, n := u.escapes(s, i, 0)
	return mem.String(u.B[:n]), end
}

// escapes decodes a run of escapes at s[i] to u.B[n:], and returns where both end.
func (u *Unquoter) escapes(s string, i, n int) (end, written int) {
	for Peek(s, i) == '\\' {
		u.Reserve(n, utf8.UTFMax)
		out := (*[utf8.UTFMax]byte)(u.B[n:])
		if c := shortEscapes[Peek(s, i+1)]; c != 0 {
			out[0] = c
			i, n = i+2, n+1
			continue
		}
		r := codeUnit(s, i)
		i += len(`\u0000`)
		switch {
		case r < 0:
			return fault.Failed, 0
		case r >= 0x800 && !utf16.IsSurrogate(r): // as EncodeRune, which does not inline
			out[0], out[1], out[2] = 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f
			n += 3
			continue
		case r >= 0x800:
			// Half a pair becomes U+FFFD, and what follows is decoded separately.
			if r = utf16.DecodeRune(r, codeUnit(s, i)); r != utf8.RuneError {
				i += len(`\u0000`)
			} else if u.Strict {
				return fault.Failed, 0
			}
		}
		n += utf8.EncodeRune(out[:], r)
	}
	return i, n
}

var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for v, c := range "0123456789abcdef" {
		values[c] = int8(v)
	}
	copy(values['A':], values['a':'f'+1])
	return values
}()

// codeUnit returns the value of the \u escape at s[i], or a negative one.
func codeUnit(s string, i int) rune {
	if len(s)-i < len(`\u0000`) {
		return -1
	}
	e := s[i : i+len(`\u0000`)]
	if e[:2] != `\u` {
		return -1
	}
	return rune(hexValues[e[2]])<<12 | rune(hexValues[e[3]])<<8 | rune(hexValues[e[4]])<<4 | rune(hexValues[e[5]])
}
