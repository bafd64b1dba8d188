package json

import (
	"encoding/base64"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func decodeString(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) != '"' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	stop, valid := simd.ScanString(d.src, i+1)
	if valid && peek(d.src, stop) == '"' {
		*mem.As[string](p) = d.alloc.String(d.src, i+1, stop)
		return stop + 1
	}
	text, end := d.unescape(i+1, stop, valid)
	if end >= 0 {
		*mem.As[string](p) = mem.String(d.alloc.Copy(text, len(d.src)-end))
	}
	return end
}

func decodeBytes(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) != '"' {
		return decodeSlice(d, plan, p, i, depthLeft)
	}
	text, end := d.unquote(i)
	if end < 0 {
		return failed
	}
	b, ok := d.base64(*mem.As[[]byte](p), text)
	if !ok {
		return d.typeError(plan, p, i, depthLeft)
	}
	*mem.As[[]byte](p) = b
	return end
}

func (d *decoder) base64(existing []byte, text string) (b []byte, ok bool) {
	size := base64.StdEncoding.DecodedLen(len(text))
	if v2 && cap(existing) > 0 { // encoding/json v2 writes over what was there
		d.alloc.Charge(uint64(size))
		b, err := base64.StdEncoding.AppendDecode(existing[:0], mem.Bytes(text))
		return b, err == nil
	}
	b = d.alloc.Space(size)
	n, ok := simd.DecodeBase64(b, text)
	return b[:n], ok
}

// unquote returns the text of the string whose opening quote is at i, and the
// index after it, or failed. The text lasts only until the next string is read.
func (d *decoder) unquote(i int) (text string, end int) {
	stop, valid := simd.ScanString(d.src, i+1)
	if valid && peek(d.src, stop) == '"' {
		return d.src[i+1 : stop], stop + 1
	}
	return d.unescape(i+1, stop, valid)
}

// unescapePiece bounds the input given to the kernel at once, since it needs room
// for all of that, wherever the string ends.
const unescapePiece = 2048

// unescape is the rest of unquote, given what the scan from i on has found.
func (d *decoder) unescape(i, stop int, valid bool) (text string, end int) {
	s, n := d.src, 0
	for {
		if valid {
			d.text.Reserve(n, stop-i)
			n += copy(d.text.B[n:], s[i:stop])
		} else {
			d.text.Reserve(n, (stop-i)*len("\ufffd"))
			for _, r := range s[i:stop] {
				n += utf8.EncodeRune(d.text.B[n:], r)
			}
		}
		if simd.HasUnescape {
			piece := s[stop:min(stop+unescapePiece, len(s))]
			d.text.Reserve(n, len(piece)+1)
			read, written := simd.Unescape(d.text.At(n).Raw(len(piece)), piece)
			stop, n = stop+read, n+written
		}
		if i, n = d.escapes(stop, n); i < 0 {
			return "", failed
		}
		if c := peek(s, i); c == '"' {
			return mem.String(d.text.B[:n]), i + 1
		} else if c < ' ' {
			return "", failed
		}
		stop, valid = simd.ScanString(s, i)
	}
}

var shortEscapes = [256]byte{
	'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// escapes decodes a run of escapes at d.src[i] to d.text.B[n:], and returns
// where both end.
func (d *decoder) escapes(i, n int) (end, written int) {
	s := d.src
	for peek(s, i) == '\\' {
		d.text.Reserve(n, utf8.UTFMax)
		out := (*[utf8.UTFMax]byte)(d.text.B[n:])
		if c := shortEscapes[peek(s, i+1)]; c != 0 {
			out[0] = c
			i, n = i+2, n+1
			continue
		}
		r := codeUnit(s, i)
		i += len(`\u0000`)
		switch {
		case r < 0:
			return failed, 0
		case r >= 0x800 && !utf16.IsSurrogate(r): // as EncodeRune, which does not inline
			out[0], out[1], out[2] = 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f
			n += 3
			continue
		case r >= 0x800:
			// Half a pair becomes U+FFFD, and what follows is decoded separately.
			if r = utf16.DecodeRune(r, codeUnit(s, i)); r != utf8.RuneError {
				i += len(`\u0000`)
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
