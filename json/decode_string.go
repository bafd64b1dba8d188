package json

import (
	"encoding/base64"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func decodeString(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	stop, valid := simd.ScanString(d.src, i+1)
	if valid && jsonwire.Peek(d.src, stop) == '"' {
		*mem.As[string](p) = d.alloc.String(d.src, i+1, stop)
		return stop + 1
	}
	text, end := d.text.Unescape(d.src, i+1, stop, valid)
	if end >= 0 {
		*mem.As[string](p) = mem.String(d.alloc.Copy(text, len(d.src)-end))
	}
	return end
}

func decodeBytes(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return decodeSlice(d, plan, p, i, depthLeft)
	}
	text, end := d.text.Unquote(d.src, i)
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
