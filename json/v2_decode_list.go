//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/base64"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeSliceV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if mem.As[mem.Slice](p).Cap > 0 {
		plan = plan.reusing
	}
	return decodeSlice(d, plan, p, i, depthLeft)
}

// decodeCleared decodes an element in place of the one that is there.
func decodeCleared(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	plan.elem.typ.Clear(p)
	return plan.elem.decode(d, plan.elem, p, i, depthLeft)
}

// decodeArrayV2 is decodeArray, but the lengths must agree.
func decodeArrayV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s, elem := d.src, plan.elem
	if jsonwire.Peek(s, i) != '[' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if d.merges {
		elem = plan.reusing.elem
	}
	i, n := d.fillArray(plan, elem, (*decoder).skipV2, p, i, depthLeft)
	if n == plan.length || jsonwire.Peek(s, i) != ']' {
		return jsonwire.Expect(']', s, i)
	}
	for rest := n; rest < plan.length; rest++ {
		elem.typ.Clear(p.Index(rest, elem.typ.Size))
	}
	if d.rules.Has(jsonrules.UnmarshalArrayFromAnyLength) {
		return i + 1
	}
	return d.refuseLength(plan, i, n)
}

func decodeBytesV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if text, end := d.text.Unquote(d.src, i); end >= 0 {
			// The lengths differ if there are line breaks, which base64 skips.
			if b, ok := d.base64(*mem.As[[]byte](p), text); ok && len(text) == base64.StdEncoding.EncodedLen(len(b)) {
				*mem.As[[]byte](p) = b
				return end
			}
		}
	}
	return d.unexpected(plan, p, i, depthLeft)
}

func decodeByteArray(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if text, end := d.text.Unquote(d.src, i); end >= 0 && len(text) == base64.StdEncoding.EncodedLen(plan.length) {
			array := mem.AsSlice[byte](p, plan.length)
			if b, err := base64.StdEncoding.AppendDecode(array[:0], mem.Bytes(text)); err == nil && len(b) == len(array) {
				copy(array, b)
				return end
			}
		}
	}
	return d.unexpected(plan, p, i, depthLeft)
}
