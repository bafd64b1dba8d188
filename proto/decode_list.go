package proto

import (
	"io"
	"math/bits"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// makeRoom gives a list a zero element after its last. It counts the run of fields that
// starts at src[start], so that usually a list is allocated once.
func (d *decoder) makeRoom(r *reader, list *mem.Slice, tag uint64, start, end int) {
	if list.Len < list.Cap { // the caller's spare capacity may hold anything
		r.element.Clear(list.Spare(r.element))
		return
	}
	n := max(countRun(d.src[:end], start, tag), 1)
	d.alloc.Grow(r.element, list, d.alloc.CapacityFor(r.element, n))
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
	if (r.op == opFixed64 || r.op == opFixed32) && inWireOrder && list.Cap == 0 && end-i >= mem.LongPayload && !d.alloc.InArena() {
		d.alloc.Charge(uint64(end - i))
		// A clone is aligned for its size, and unlike new memory is not cleared first.
		*list = mem.SliceOver(r.typ, mem.Clone(mem.Bytes(d.src[i:end])))
		return end
	}
	if count > list.Cap-list.Len {
		d.alloc.Grow(r.typ, list, count)
	}
	first := list.Spare(r.typ)
	list.Len += count

	switch r.op {
	case opFixed64, opFixed32:
		numbers := mem.AsSlice[byte](first, end-i)
		copy(numbers, d.src[i:end])
		for at := 0; !inWireOrder && at < len(numbers); at += width {
			slices.Reverse(numbers[at : at+width])
		}
		return end
	case opVarint64, opZigzag64:
		return consumeVarints(d, mem.AsSlice[uint64](first, count), i, end, r.op == opZigzag64)
	case opInt32, opUint32, opZigzag32:
		return consumeVarints(d, mem.AsSlice[uint32](first, count), i, end, r.op == opZigzag32)
	case opConverted:
		return d.packedConverted(r, list, list.Len-count, i, end)
	}
	return d.packedOneByOne(r, first, i, end)
}

// fewVarints is [decoder.field] for a packed list of up to 64 bytes, whose length is at
// src[i]. It returns i as it is for anything unusual.
func (d *decoder) fewVarints(r *reader, list *mem.Slice, i, end int) int {
	in, from := mem.ReaderOf(d.src), i+1
	if from+endsSpan+8 > len(d.src) || list.Cap > 0 {
		return i
	}
	size := int(in.Byte(i))
	if uint(size-1) >= endsSpan || from+size > end {
		return i
	}
	var ends uint64
	for at := 0; at < size; at += 8 {
		ends |= endsIn(in.Word(from+at)) << (at & 63)
	}
	all := ^uint64(0) >> ((64 - size) & 63)
	ends &= all
	two := ^ends & all
	two &= two >> 1 // two bytes in a row that do not end a varint
	four := two & (two >> 2)
	if ends>>((size-1)&63) == 0 || four&(four>>4) != 0 {
		return i
	}
	count := bits.OnesCount64(ends)
	d.alloc.Grow(r.typ, list, count)
	list.Len = count
	if first := list.Elems(r.typ); r.op == opVarint64 {
		gatherVarints(mem.AsSlice[uint64](first, count), in, from, ends, two == 0)
	} else {
		gatherVarints(mem.AsSlice[uint32](first, count), in, from, ends, two == 0)
	}
	return from + size
}

// gatherVarints reads varints of at most eight bytes, or two if they are tiny, given a bit
// for the last byte of each from i on. So no load waits for the size of the number before.
func gatherVarints[T uint32 | uint64](numbers []T, in mem.Reader, i int, ends uint64, tiny bool) {
	start := 0
	for at := range numbers {
		last := bits.TrailingZeros64(ends)
		if w := in.Word(i+start) & lowBytes[(last-start)&7]; tiny {
			numbers[at] = T(w&0x7f | w>>8<<7)
		} else {
			numbers[at] = T(gatherBits(w))
		}
		start, ends = last+1, ends&(ends-1)
	}
}

// consumeVarints fills numbers with the varints in src[i:end], which are as many.
func consumeVarints[T uint32 | uint64](d *decoder, numbers []T, i, end int, zigzagged bool) int {
	s, at := d.src, 0
	if end-i >= endsSpan+8 {
		at, i = shortVarints(numbers, s[:end], i)
	}
	for ; at < len(numbers); at++ {
		if i+8 <= len(s) { // as consumeVarint, without the call
			w := mem.Load64(s, i)
			if last := ^w & continuations; last != 0 {
				numbers[at], i = T(gatherBits(w&(last^(last-1)))), i+bits.TrailingZeros64(last)>>3+1
				continue
			}
		}
		x, next := consumeVarint(s, i)
		if next < 0 {
			return d.badVarint(i, next)
		}
		numbers[at], i = T(x), next
	}
	if zigzagged {
		for at, number := range numbers {
			numbers[at] = number>>1 ^ -(number & 1)
		}
	}
	return i
}

// shortVarints reads varints until one has over eight bytes or s nearly ends. It
// finds many ends at once, so that no load waits for the size of the number before.
func shortVarints[T uint32 | uint64](numbers []T, s string, i int) (count, next int) {
	for span := i; span+endsSpan+8 <= len(s); span += endsSpan {
		for ends := varintEnds(s, span); ends != 0; ends &= ends - 1 {
			last := span + bits.TrailingZeros64(ends)
			if last-i >= 8 {
				return count, i
			}
			numbers[count] = T(gatherBits(mem.Load64(s, i) & lowBytes[(last-i)&7]))
			count, i = count+1, last+1
		}
	}
	return count, i
}

var lowBytes = [8]uint64{1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// packedOneByOne reads booleans and narrow integers.
func (d *decoder) packedOneByOne(r *reader, first mem.Pointer, i, end int) int {
	wire := r.value.wireType()
	for at := uintptr(0); i < end && i >= 0; at += r.typ.Size {
		var x uint64
		from := i
		if wire != protowire.VarintType {
			x, i = d.fixed(uint64(wire), i, end)
		} else if x, i = consumeVarint(d.src, i); i < 0 {
			return d.badVarint(from, i)
		}
		if p := first.Add(at); r.op == opBool {
			*mem.As[bool](p) = x != 0
		} else {
			i = d.narrow(r.value, p, x, from, i)
		}
	}
	return i
}
