package jsonwire

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// These write after the first n bytes of a buffer, reserve what they need, and return the
// new length.

// EscapePiece bounds the text given to the kernel at once, since it needs room
// for the worst case.
const EscapePiece = 4096

// PutString writes s as a JSON string. It fails only if the rules refuse s.
func PutString(out *mem.Buffer, n int, s string, rules *simd.Escapes) int {
	out.Reserve(n, 1)
	out.B[n] = '"'
	if n = PutEscaped(out, n+1, s, rules); n < 0 {
		return fault.Failed
	}
	out.Reserve(n, 1)
	out.B[n] = '"'
	return n + 1
}

// PutEscaped is PutString without the quotes.
func PutEscaped(out *mem.Buffer, n int, s string, rules *simd.Escapes) int {
	out.Reserve(n, len(s))
	for s != "" {
		size := len(s)
		if size > EscapePiece {
			simd.Yield()
			// Cut between characters. Four continuation bytes in a row are invalid anyway.
			size = EscapePiece
			for back := range utf8.UTFMax {
				if utf8.RuneStart(s[EscapePiece-back]) {
					size = EscapePiece - back
					break
				}
			}
		}
		out.Reserve(n, simd.EscapeRoom(size))
		written := simd.Escape(out.At(n).Raw(simd.EscapeRoom(size)), s[:size], rules)
		if written < 0 {
			return fault.Failed
		}
		s, n = s[size:], n+written
	}
	return n
}

// PutBase64 writes b as a string in standard base64.
func PutBase64(out *mem.Buffer, n int, b []byte) int {
	size := base64.StdEncoding.EncodedLen(len(b))
	out.Reserve(n, size+len(`""`))
	text := out.B[n:]
	simd.EncodeBase64(text[1:], b)
	text[0], text[1+size] = '"', '"'
	return n + size + len(`""`)
}

var boolTexts = [2][8]byte{{'f', 'a', 'l', 's', 'e'}, {'t', 'r', 'u', 'e'}}

// PutBool writes the bool at p. Unlike the others, it needs eight bytes to be reserved.
func PutBool(out *mem.Buffer, n int, p mem.Pointer) int {
	bit := int(*mem.As[byte](p) & 1) // an index, where a branch would often be mispredicted
	*mem.As[[8]byte](out.At(n)) = boolTexts[bit]
	return n + len("false") - bit
}
