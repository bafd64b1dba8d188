package msgpack

import "github.com/wirefit/wirefit/internal/engine/estimate"

// charge counts the memory that a method will allocate for the well-formed value at i,
// assuming that it decodes that into the slot. It returns the index after the value.
func (d *decoder) charge(slot estimate.Slot, i int) int {
	f, number, next := consumeHeader(d.src, i)
	size, values := contents(f, number)
	if d.alloc.Charge(slot.Size); slot.Shape == nil || f < arrayFamily {
		d.alloc.Charge(size)
		return d.skip(i, d.maxDepth)
	}
	d.alloc.Charge(slot.Shape.Opening(f == mapFamily))
	for index := 0; values > 0; index, values = index+1, values-1 {
		member := slot.Shape.Element(index)
		if f == mapFamily {
			from, end := d.text(next)
			member, next, values = slot.Shape.Member(d.src[from:max(from, end)]), d.skip(next, d.maxDepth), values-1
		}
		next = d.charge(member, next)
	}
	return next
}
