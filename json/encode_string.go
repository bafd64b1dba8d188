package json

import (
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A style says which characters are escaped.
type style struct {
	jsonrules.Flags // the options of a call of json/v2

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
		if end := jsonwire.PutString(&e.Out, n, s, e.style.text); end >= 0 {
			return end
		}
		return e.refuseString(p, n)
	}
	out[n] = '"'
	size := simd.Escape(&out[n+1], s, e.style.text)
	if size < 0 {
		return e.refuseString(p, n)
	}
	n += 1 + size
	e.Out.B[n] = '"'
	return n + 1
}

// refuseString fails for the string at p, which is not UTF-8.
func (e *encoder) refuseString(p mem.Pointer, n int) int {
	return e.substitute(mem.As[string](p), nil, n)
}

func encodeBytes(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	b := *mem.As[[]byte](p)
	if b == nil {
		return e.null(n)
	}
	return jsonwire.PutBase64(&e.Out, n, b)
}
