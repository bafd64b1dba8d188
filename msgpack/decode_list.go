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
	s, list, elem := d.src, (*mem.Slice)(p), plan.elem
	if *list = mem.EmptySlice(); plan.ofPointers {
		d.arena.Expect(elem.elem.typ, count)
	}
	for index := range count {
		if index == list.Cap {
			d.arena.Grow(elem.typ, list, d.arena.Trust(elem.typ, count-index))
		}
		list.Len++
		value := unsafe.Add(list.Data, uintptr(index)*elem.typ.Size)
		if elem.op == opFloat64 && next+9 <= len(s) && s[next] == codeFloat64 {
			*(*uint64)(value), next = bits.ReverseBytes64(mem.Load64(s, next+1)), next+9
		} else if next = elem.decode(d, elem, value, next, room-1); next < 0 {
			return d.trail.Index(index)
		}
	}
	return next
}

func decodeArray(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	count, next := d.open(arrayFamily, i, room)
	if next < 0 || count > plan.length {
		return d.unexpected(plan, p, i, room)
	}
	elem := plan.elem
	for index := range plan.length {
		value := unsafe.Add(p, uintptr(index)*elem.typ.Size)
		if index >= count {
			elem.typ.Clear(value)
		} else if next = elem.decode(d, elem, value, next, room-1); next < 0 {
			return d.trail.Index(index)
		}
	}
	return next
}
