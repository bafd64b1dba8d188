package json

import (
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func encodeSlice(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	switch s := (*mem.Slice)(p); {
	case s.Data == nil:
		return e.null(n)
	case s.Len == 0:
		return e.enclose(n, n, '[', ']')
	case mayCycle(level):
		return e.descend(sliceElements, plan, p, n, level)
	default:
		return e.elements(plan.elem, s.Data, s.Len, n, level+1)
	}
}

func sliceElements(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	s := (*mem.Slice)(p)
	return e.elements(plan.elem, s.Data, s.Len, n, level+1)
}

func encodeArray(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	return e.elements(plan.elem, p, plan.length, n, level+bracketLevel)
}

func (e *encoder) elements(elem *encodePlan, first unsafe.Pointer, count, n, level int) int {
	if tooDeep(level) {
		return e.fail(depthError(n))
	}
	start := n
	for i := range uintptr(count) {
		e.out.Reserve(n, 1+slack)
		e.out.B[n] = ','
		if n = elem.encode(e, elem, unsafe.Add(first, i*elem.typ.Size), n+1, level); n < 0 {
			return failed
		}
	}
	return e.enclose(start, n, '[', ']')
}
