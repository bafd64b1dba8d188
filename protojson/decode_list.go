package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// readList lets the elements wait in a borrowed list, so that the slice is allocated once and
// at its size.
func readList(d *decoder, f *field, base mem.Pointer, i, depthLeft int) int {
	s, p := d.src, base.Add(f.offset)
	if i = jsonwire.SkipSpace(s, jsonwire.Expect('[', s, i)); i < 0 || jsonwire.Peek(s, i) == ']' {
		return jsonwire.Expect(']', s, i)
	}
	waiting, n := d.alloc.Lists().Borrow(f.element), 0
	for {
		switch v := &f.value; {
		case v.kind == messageKind && v.message.form == objectForm && depthLeft > 0:
			element := d.alloc.New(v.typ)
			waiting.At(n).SetPointer(element)
			n, i = n+1, d.object(v.message, element, i, depthLeft-1)
		case kernelReads[v.kind].Op != simd.ReadOther && simd.HasJSONKernels():
			n, i = d.elementsByKernel(v, waiting, n, i)
		default:
			if i = d.value(v, waiting.At(n), i, depthLeft); d.kept() {
				n++
			}
		}
		if i = jsonwire.SkipSpace(s, i); jsonwire.Peek(s, i) != ',' {
			break
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
	if n == 0 {
		waiting.Return()
		return jsonwire.Expect(']', s, i)
	}
	if f.List != nil {
		p = d.alloc.Pointee(f.List, p)
	}
	d.alloc.Keep(waiting, n, mem.As[mem.Slice](p))
	return jsonwire.Expect(']', s, i)
}
