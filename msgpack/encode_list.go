package msgpack

import (
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func encodeSlice(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	s := mem.As[mem.Slice](p)
	switch {
	case s.IsNil():
		return e.code(n, codeNil)
	case depthLeft <= marshal.CycleDepthLeft:
		return e.descend(sliceElements, plan, p, s.Len, n, depthLeft)
	}
	return e.elements(plan.elem, s.Elems(plan.elem.typ), s.Len, n, depthLeft)
}

func sliceElements(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	s := mem.As[mem.Slice](p)
	return e.elements(plan.elem, s.Elems(plan.elem.typ), s.Len, n, depthLeft)
}

func encodeArray(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	return e.elements(plan.elem, p, plan.length, n, depthLeft)
}

func (e *encoder) elements(elem *encodePlan, first mem.Pointer, count, n, depthLeft int) int {
	if depthLeft == 0 {
		return e.fail(errTooDeep)
	}
	if n = e.count(n, fixArray, array16, count); n < 0 {
		return failed
	}
	if simd.HasFieldKernels && elem.listPacks != nil && count > 0 {
		return e.takeTurns(elem, first, 0, count, n, depthLeft-1)
	}
	switch elem.op {
	case opStruct:
		written, index := e.structs(elem, first, count, n, depthLeft-1)
		if written < 0 {
			return e.ErrPath.Index(index)
		}
		return written
	case opFloat64:
		e.Out.Reserve(n, 9*count)
		for _, x := range mem.AsSlice[uint64](first, count) {
			n = e.sized(n, codeFloat64, 3, x)
		}
		return n
	case opInt64:
		for _, x := range mem.AsSlice[int64](first, count) {
			if e.Out.Reserve(n, mem.Slack); x < 0x80 {
				n = e.signed(n, x)
			} else {
				log := widthLog(uint64(x))
				n = e.sized(n, uint8Code+byte(log), log, uint64(x))
			}
		}
		return n
	}
	for i := range count {
		e.Out.Reserve(n, mem.Slack)
		if n = elem.encode(e, elem, first.Index(i, elem.typ.Size), n, depthLeft-1); n < 0 {
			return e.ErrPath.Index(i)
		}
	}
	return n
}

// takeTurns writes the elements from index i on, each of which may nest depthLeft levels.
// The kernel takes as many as it will, and gets the rest back after one more.
func (e *encoder) takeTurns(elem *encodePlan, first mem.Pointer, i, count, n, depthLeft int) int {
	for size := elem.typ.Size; i < count; i++ {
		rest := mem.StringAt(first.Index(i, size), count-i) // the kernel reads no more of a slice
		var done, part int
		if n, done, part = e.runKernel(elem.listPacks, mem.PointerTo(&rest), 0, n, depthLeft); done > 0 {
			break
		}
		i += part / int(size)
		e.Out.Reserve(n, mem.Slack)
		if n = elem.encode(e, elem, first.Index(i, size), n, depthLeft); n < 0 {
			return e.ErrPath.Index(i)
		}
	}
	return n
}
