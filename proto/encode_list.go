package proto

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// list writes the first count elements. The kernel has stopped at the last of those, if it
// takes such a list at all, and gets the rest back after each element.
func (e *encoder) list(w *writer, s *mem.Slice, count, n, depthLeft int) int {
	elem, size := &w.parts[0], w.value.typ.Size
	direct := elem.op == opMessage && elem.message.class == structClass && depthLeft > marshal.CycleDepthLeft
	for i := count - 1; i >= 0; i-- {
		slot := s.Elems(w.value.typ).Index(i, size)
		p, start := slot, n+e.Payloads.Size
		if elem.presence == byElement {
			p = slot.Deref(elem.value.typ)
		}
		if !direct || p.IsNil() {
			n = e.fields(w.parts, slot, n, depthLeft)
		} else {
			if n = e.fields(elem.message.writers, p, n, depthLeft-1); n < 0 {
				return e.ErrPath.Index(i)
			}
			e.Out.ReserveFront(n, mem.Slack)
			if size := uint64(n + e.Payloads.Size - start); size < 0x80 {
				n = e.put(n, elem.tag.then(size))
			} else {
				n = e.put(e.longVarint(n, size), elem.tag)
			}
		}
		if n < 0 {
			return e.ErrPath.Index(i)
		}
		if simd.HasFieldKernels && w.listPuts != nil && i > 0 {
			rest, done, part := *s, 0, 0
			rest.Len = i
			if n, done, part = e.runKernel(w.listPuts, mem.PointerTo(&rest), n, depthLeft); done > 0 {
				break
			}
			i -= part / int(size)
		}
	}
	return n
}

// inWireOrder says that fixed-size numbers lie in memory as they do on the wire.
var inWireOrder = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

func (e *encoder) packed(w *writer, s *mem.Slice, n int) int {
	start, size := n+e.Payloads.Size, w.value.typ.Size
	switch op := w.parts[0].op; {
	case op == opBool, (op == opFixed64 || op == opFixed32) && inWireOrder:
		n = e.bytes(n, mem.StringAt(s.Elems(w.value.typ), s.Len*int(size)))
	case op == opVarint64 || op == opZigzag64:
		n = putVarints[int64](e, w.value.typ, s, n, op == opZigzag64)
	case op == opInt32 || op == opZigzag32:
		n = putVarints[int32](e, w.value.typ, s, n, op == opZigzag32)
	case op == opUint32:
		n = putVarints[uint32](e, w.value.typ, s, n, false)
	default:
		for i := s.Len - 1; i >= 0; i-- {
			e.Out.ReserveFront(n, mem.Slack)
			n = e.narrow(w.value, s.Elems(w.value.typ).Index(i, size), n)
		}
	}
	return e.header(n, start, w.tag)
}

func putVarints[T int64 | int32 | uint32](e *encoder, t *mem.Type, s *mem.Slice, n int, zigzagged bool) int {
	for _, number := range slices.Backward(mem.AsSlice[T](s.Elems(t), s.Len)) {
		x := uint64(number)
		if zigzagged {
			x = protowire.EncodeZigZag(int64(number))
		}
		if e.Out.ReserveFront(n, mem.Slack); x >= 1<<56 {
			n = e.longVarint(n, x)
		} else {
			n = e.put(n, varintWordOf(x)) // the sizes vary too much to branch on
		}
	}
	return n
}
