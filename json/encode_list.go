package json

import "github.com/wirefit/wirefit/internal/engine/mem"

func encodeSlice(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	switch s := mem.As[mem.Slice](p); {
	case s.IsNil():
		return e.null(n)
	case s.Len == 0:
		return e.endWith(n, '[', ']')
	case mayCycle(level):
		return e.descend(sliceElements, plan, p, n, level)
	default:
		return e.elements(plan.elem, s.Elems(plan.elem.typ), s.Len, n, level+1)
	}
}

func sliceElements(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	s := mem.As[mem.Slice](p)
	return e.elements(plan.elem, s.Elems(plan.elem.typ), s.Len, n, level+1)
}

func encodeArray(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return e.elements(plan.elem, p, plan.length, n, level+bracketLevel)
}

func (e *encoder) elements(elem *encodePlan, first mem.Pointer, count, n, level int) int {
	if tooDeep(level) {
		return e.nestsTooDeeply(n)
	}
	separator := byte('[')
	for i := range count {
		e.Out.Reserve(n, 1+mem.Slack)
		n, separator = e.separate(n, separator), ','
		if n = elem.encode(e, elem, first.Index(i, elem.typ.Size), n, level); n < 0 {
			return failed
		}
		if e.isFull(n) {
			if n = e.flush(n); n < 0 {
				return failed
			}
		}
	}
	return e.endWith(n, separator, ']')
}
