package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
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
		switch v, next := &f.value, waiting.At(n); {
		case v.kind == stringKind:
			i = d.keepString(mem.As[string](next), i)
		case v.kind == messageKind && v.message.form == objectForm && depthLeft > 0:
			element := d.alloc.New(v.typ)
			next.SetPointer(element)
			i = d.object(v.message, element, i, depthLeft-1, false)
		case v.kind.isInteger():
			i = d.integer(v.kind, next, i)
		case v.kind.isFloat():
			i = d.float(v.kind, next, i)
		default:
			if i = d.value(v, next, i, depthLeft); !d.kept() {
				n--
			}
		}
		if n, i = n+1, jsonwire.SkipSpace(s, i); jsonwire.Peek(s, i) != ',' {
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
