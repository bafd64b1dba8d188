package msgpack

import (
	"math/bits"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeSlice(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	count, next := d.open(arrayFamily, i, room)
	if next < 0 {
		return d.unexpected(plan, p, i, room)
	}
	list, elem := (*mem.Slice)(p), plan.elem
	if list.Len = 0; count == 0 {
		*list = mem.EmptySlice()
	}
	for list.Len < count && next >= 0 {
		from := list.Len
		d.arena.Grow(elem.typ, list, d.arena.Trust(elem.typ, count-from))
		list.Len = min(list.Cap, count)
		next = d.elements(elem, list.Data, from, list.Len, next, room-1)
	}
	return next
}

// elements decodes those of an array at first whose indexes lie between from and to.
func (d *decoder) elements(elem *decodePlan, first unsafe.Pointer, from, to, i, room int) int {
	s, size := d.src, elem.typ.Size
	for index := from; index < to; index++ {
		value := unsafe.Add(first, uintptr(index)*size)
		switch {
		case elem.op == opOther || i+9 > len(s):
		case elem.op == opFloat64 && s[i] == codeFloat64:
			*(*uint64)(value), i = bits.ReverseBytes64(mem.Load64(s, i+1)), i+9
			continue
		case elem.op == opString:
			if from, size := shortStr(s, i); from+size <= len(s) {
				if to := d.arena.Carve(size); to != nil {
					*(*string)(value), i = unsafe.String((*byte)(to), size), from+size
					mem.Fill(to, s[from:from+size])
					continue
				}
			}
		case elem.op == opInt64:
			if x, size := shortUint(s, i); int64(x) >= 0 {
				*(*uint64)(value), i = x, i+size
				continue
			}
		}
		if i = elem.decode(d, elem, value, i, room); i < 0 {
			return d.trail.Index(index)
		}
	}
	return i
}

func decodeArray(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	count, next := d.open(arrayFamily, i, room)
	if next < 0 || count > plan.length {
		return d.unexpected(plan, p, i, room)
	}
	for index := count; index < plan.length; index++ {
		plan.elem.typ.Clear(unsafe.Add(p, uintptr(index)*plan.elem.typ.Size))
	}
	return d.elements(plan.elem, p, 0, count, next, room-1)
}
