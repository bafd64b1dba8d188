package proto

import (
	"io"
	"slices"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// makeRoom gives a list a zero element after its last. It counts the run of
// fields that starts at src[start], so that as a rule a list is allocated once.
func (d *decoder) makeRoom(r *reader, list *mem.Slice, tag uint64, start, end int) {
	if list.Len < list.Cap { // spare capacity of the caller's may hold anything
		r.element.Clear(unsafe.Add(list.Data, uintptr(list.Len)*r.element.Size))
		return
	}
	n := max(countRun(d.src[:end], start, tag), 1)
	d.arena.Grow(r.element, list, d.arena.Trust(r.element, n))
}

// countRun returns how many fields in a row have the tag. It stops at a group.
func countRun(s string, i int, tag uint64) (n int) {
	for ; uint(i) < uint(len(s)); n++ {
		next := uint64(s[i])
		if i++; next >= 0x80 {
			next, i = consumeVarint(s, i-1)
		}
		if next != tag || uint(i) >= uint(len(s)) {
			break
		}
		switch wire := protowire.Type(tag & 7); wire {
		case protowire.Fixed32Type:
			i += 4
		case protowire.Fixed64Type:
			i += 8
		case protowire.StartGroupType:
			return n
		default:
			x := uint64(s[i])
			if i++; x >= 0x80 {
				x, i = consumeVarint(s, i-1)
			}
			if wire == protowire.BytesType && i >= 0 {
				i += int(min(x, uint64(len(s)-i)))
			}
		}
	}
	return n
}

// packed appends the numbers in src[i:end] to a list.
func (d *decoder) packed(r *reader, list *mem.Slice, i, end int) int {
	if i == end {
		return end
	}
	count, width := 0, 0
	switch r.value.wireType() {
	case protowire.Fixed32Type:
		width = 4
	case protowire.Fixed64Type:
		width = 8
	}
	switch {
	case width > 0 && (end-i)%width == 0:
		count = (end - i) / width
	case width == 0 && d.src[end-1] < 0x80:
		count = countVarints(d.src[i:end])
	default:
		return d.malformed(end, io.ErrUnexpectedEOF)
	}
	if (r.op == opFixed64 || r.op == opFixed32) && inWireOrder && list.Cap == 0 && end-i >= mem.LongPayload {
		// A clone is aligned for its size, and unlike new memory is not cleared first.
		*list = mem.Slice{Data: unsafe.Pointer(unsafe.SliceData(mem.Clone(mem.Bytes(d.src[i:end])))), Len: count, Cap: count}
		return end
	}
	if count > list.Cap-list.Len {
		d.arena.Grow(r.typ, list, count)
	}
	first := unsafe.Add(list.Data, uintptr(list.Len)*r.typ.Size)
	list.Len += count

	switch r.op {
	case opFixed64, opFixed32:
		numbers := unsafe.Slice((*byte)(first), end-i)
		copy(numbers, d.src[i:end])
		for at := 0; !inWireOrder && at < len(numbers); at += width {
			slices.Reverse(numbers[at : at+width])
		}
		return end
	case opVarint64, opZigzag64:
		return consumeVarints(d, unsafe.Slice((*uint64)(first), count), i, r.op == opZigzag64)
	case opInt32, opUint32, opZigzag32:
		return consumeVarints(d, unsafe.Slice((*uint32)(first), count), i, r.op == opZigzag32)
	case opConverted:
		return d.packedCarriers(r, list, list.Len-count, i, end)
	}
	return d.packedOneByOne(r, first, i, end)
}

func consumeVarints[T uint32 | uint64](d *decoder, numbers []T, i int, zigzagged bool) int {
	s := d.src
	for at := range numbers {
		x, next := consumeVarint(s, i)
		if next < 0 {
			return d.badVarint(i, next)
		}
		number := T(x)
		if zigzagged {
			number = number>>1 ^ -(number & 1)
		}
		numbers[at], i = number, next
	}
	return i
}

// packedOneByOne reads booleans and narrow integers.
func (d *decoder) packedOneByOne(r *reader, first unsafe.Pointer, i, end int) int {
	wire := r.value.wireType()
	for at := uintptr(0); i < end && i >= 0; at += r.typ.Size {
		var x uint64
		from := i
		if wire != protowire.VarintType {
			x, i = d.fixed(uint64(wire), i, end)
		} else if x, i = consumeVarint(d.src, i); i < 0 {
			return d.badVarint(from, i)
		}
		if p := unsafe.Add(first, at); r.op == opBool {
			*(*bool)(p) = x != 0
		} else {
			i = d.narrow(r.value, p, x, from, i)
		}
	}
	return i
}
