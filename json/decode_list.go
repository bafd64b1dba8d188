package json

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeSlice(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s, target, elem := d.src, mem.As[mem.Slice](p), plan.elem
	if jsonwire.Peek(s, i) != '[' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if i = jsonwire.SkipSpace(s, i+1); jsonwire.Peek(s, i) == ']' {
		*target = mem.EmptySlice()
		return i + 1
	}
	// The elements wait in a list, so that the slice is allocated once and at its size. But
	// encoding/json decodes into a slice's existing capacity.
	var list *mem.List
	if target.Cap > 0 {
		list = d.alloc.Lists().NewList(elem.typ, *target)
	} else {
		list = d.alloc.Lists().List(elem.typ, elem.exposed)
	}
	n := 0
	for {
		started := 1
		if next := list.At(n); elem.member != nil && depthLeft-1 > kernelLevels {
			i, started = d.runKernel(elem, next, list.Room(n), i, depthLeft-1)
		} else {
			i = elem.decode(d, elem, next, i, depthLeft-1)
		}
		n += started
		if i = jsonwire.SkipSpace(s, i); jsonwire.Peek(s, i) != ',' {
			break
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
	if d.stopped && !v2 {
		n = max(n, target.Len)
	}
	d.alloc.Keep(list, n, target)
	return jsonwire.Expect(']', s, i)
}

func decodeArray(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '[' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	i, n := d.fillArray(plan, plan.elem, (*decoder).skip, p, i, depthLeft)
	for ; n < plan.length && i >= 0; n++ {
		plan.elem.typ.Clear(p.Index(n, plan.elem.typ.Size))
	}
	return jsonwire.Expect(']', d.src, i)
}

// fillArray decodes the elements after the bracket at i, and gives skip those that do not fit.
// It returns where the closing bracket must be, and the number of elements in the input.
func (d *decoder) fillArray(plan, elem *decodePlan, skip func(*decoder, int, int) int, p mem.Pointer, i, depthLeft int) (end, n int) {
	s := d.src
	i = jsonwire.SkipSpace(s, i+1)
	for more := jsonwire.Peek(s, i) != ']'; more; {
		started := 1
		switch {
		case n >= plan.length:
			i = skip(d, i, depthLeft-1)
		case elem.member != nil && depthLeft-1 > kernelLevels:
			i, started = d.runKernel(elem, p.Index(n, elem.typ.Size), plan.length-n, i, depthLeft-1)
		default:
			i = elem.decode(d, elem, p.Index(n, elem.typ.Size), i, depthLeft-1)
		}
		n, i = n+started, jsonwire.SkipSpace(s, i)
		if more = jsonwire.Peek(s, i) == ','; more {
			i = jsonwire.SkipSpace(s, i+1)
		}
	}
	return i, n
}
