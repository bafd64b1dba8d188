package json

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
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
	invalid := `\ufffd`
	if v2 {
		invalid = "\ufffd"
	}
	s := &style{html: html != "", text: simd.NewEscapes(simd.MustEscape+html, invalid)}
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

func encodeString(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	s, out := *mem.As[string](p), e.Out.B
	if len(s) > jsonwire.EscapePiece || len(out)-n < simd.EscapeRoom(len(s))+len(`""`) {
		return jsonwire.PutString(&e.Out, n, s, e.style.text)
	}
	out[n] = '"'
	n += 1 + simd.Escape(&out[n+1], s, e.style.text)
	e.Out.B[n] = '"'
	return n + 1
}

func encodeBytes(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	b := *mem.As[[]byte](p)
	if b == nil {
		return e.null(n)
	}
	return jsonwire.PutBase64(&e.Out, n, b)
}
