package msgpack

import (
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeSlice(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(arrayFamily, i, depthLeft)
	if next < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	list, elem := mem.As[mem.Slice](p), plan.elem
	if list.Len = 0; count == 0 {
		*list = mem.EmptySlice()
	}
	for list.Len < count && next >= 0 {
		from := list.Len
		d.alloc.Grow(elem.typ, list, d.alloc.CapacityFor(elem.typ, count-from))
		list.Len = min(list.Cap, count)
		next = d.elements(elem, list.Elems(elem.typ), from, list.Len, next, depthLeft-1)
	}
	return next
}

// elements decodes those of an array at first whose indexes lie between from and to.
func (d *decoder) elements(elem *decodePlan, first mem.Pointer, from, to, i, depthLeft int) int {
	if elem.isStruct && depthLeft > 0 {
		return d.structs(elem, first, from, to, i, depthLeft)
	}
	size := elem.typ.Size
	if elem.op == opFloat64 {
		from, i = floats(mem.AsSlice[uint64](first, to), from, d.src, i)
	}
	for index := from; index < to; index++ {
		if elem.op != opOther && index < to-1 {
			// The last is left out, since a pointer past it would not be valid.
			_, next, left := d.scalars(&elem.element, first.Add(uintptr(index)*size), i, to-1-index)
			i, index = next, to-1-left
		}
		if i = elem.decode(d, elem, first.Index(index, size), i, depthLeft); i < 0 {
			return d.errPath.Index(index)
		}
	}
	return i
}

// structs is elements for structs. It saves each a call of decodeStruct.
func (d *decoder) structs(elem *decodePlan, first mem.Pointer, from, to, i, depthLeft int) int {
	for index := from; index < to; index++ {
		p := first.Index(index, elem.typ.Size)
		if count := int(peek(d.src, i)) - fixMap; uint(count) > maxFixCount {
			i = decodeStruct(d, elem, p, i, depthLeft)
		} else if expected, next, left := d.scalars(elem.first, p, i+1, count); left > 0 {
			i = d.otherFields(elem, expected, p, next, left, depthLeft-1)
		} else {
			i = next
		}
		if i < 0 {
			return d.errPath.Index(index)
		}
	}
	return i
}

// floats decodes elements from index on, for as long as they are written as float 64.
func floats(elements []uint64, index int, s string, i int) (left, next int) {
	for ; uint(index) < uint(len(elements)) && i+9 <= len(s) && s[i] == codeFloat64; index, i = index+1, i+9 {
		elements[index] = bits.ReverseBytes64(mem.Load64(s, i+1))
	}
	return index, i
}

func decodeArray(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(arrayFamily, i, depthLeft)
	if next < 0 || count > plan.length {
		return d.unexpected(plan, p, i, depthLeft)
	}
	for index := count; index < plan.length; index++ {
		plan.elem.typ.Clear(p.Index(index, plan.elem.typ.Size))
	}
	return d.elements(plan.elem, p, 0, count, next, depthLeft-1)
}
