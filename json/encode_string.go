package json

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A style says which characters are escaped.
type style struct {
	html bool
	text *simd.Escapes // in a Go string
	raw  *simd.Escapes // in JSON that a method returned; nil for none
}

var htmlStyle, plainStyle = newStyle("<>&"), newStyle("")

func newStyle(html string) *style {
	required := []byte(`"\`)
	for c := range byte(' ') {
		required = append(required, c)
	}
	invalid := `\ufffd`
	if v2 {
		invalid = "\ufffd"
	}
	s := &style{html: html != "", text: simd.NewEscapes(string(required)+html, invalid)}
	if s.html || v2 {
		s.raw = simd.NewEscapes(html, "")
	}
	return s
}

// quote returns s as a JSON string.
func (st *style) quote(s string) string {
	out := make([]byte, simd.EscapeRoom(len(s)))
	return `"` + string(out[:simd.Escape(&out[0], s, st.text)]) + `"`
}

// escapePiece bounds the text given to the kernel at once, since it needs room
// for the worst case.
const escapePiece = 4096

func encodeString(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	s, out := *mem.As[string](p), e.Out.B
	if len(s) > escapePiece || len(out)-n < simd.EscapeRoom(len(s))+len(`""`) {
		return e.quote(n, s, e.style.text)
	}
	out[n] = '"'
	n += 1 + simd.Escape(&out[n+1], s, e.style.text)
	e.Out.B[n] = '"'
	return n + 1
}

func (e *encoder) quote(n int, s string, rules *simd.Escapes) int {
	return e.writeByte(e.escape(e.writeByte(n, '"'), s, rules), '"')
}

func (e *encoder) escape(n int, s string, rules *simd.Escapes) int {
	e.Out.Reserve(n, len(s))
	for s != "" {
		size := len(s)
		if size > escapePiece {
			simd.Yield()
			// Cut between characters. Four continuation bytes in a row are invalid anyway.
			size = escapePiece
			for back := range utf8.UTFMax {
				if utf8.RuneStart(s[escapePiece-back]) {
					size = escapePiece - back
					break
				}
			}
		}
		e.Out.Reserve(n, simd.EscapeRoom(size))
		n += simd.Escape(e.Out.At(n).Raw(simd.EscapeRoom(size)), s[:size], rules)
		s = s[size:]
	}
	return n
}

func encodeBytes(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	b := *mem.As[[]byte](p)
	if b == nil {
		return e.null(n)
	}
	size := base64.StdEncoding.EncodedLen(len(b))
	e.Out.Reserve(n, size+len(`""`))
	out := e.Out.B[n:]
	simd.EncodeBase64(out[1:], b)
	out[0], out[1+size] = '"', '"'
	return n + size + len(`""`)
}
