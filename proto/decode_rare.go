package proto

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// An extent holds the offsets of a field that is being read.
type extent struct {
	tag      int
	from, to int // its value, without the length
	end      int // that of its message
}

// composite stores all that the hot loop does not.
func (d *decoder) composite(r *reader, p mem.Pointer, x uint64, at extent, depthLeft int) int {
	switch r.op {
	case opPacked:
		return d.packed(r.inner, mem.As[mem.Slice](p), at.from, at.to)
	case opMap:
		return d.entries(r, p, at, depthLeft)
	case opTextMap:
		return d.textEntries(r, p, at, depthLeft)
	case opGroup:
		return d.message(r.message, p, at.from, at.end, depthLeft, protowire.EncodeTag(r.field.number, protowire.EndGroupType))
	case opConverted:
		_, i := consumeVarint(d.src, at.tag)
		return d.converted(r, p, at.tag, i, at.to, depthLeft)
	case opWatched:
		return d.readWatched(r.watch, p, at, depthLeft)
	case opMethodText:
		return d.methodText(r, p, at.from, at.to)
	case opNarrow:
		return d.narrow(r.value, p, x, at.from, at.to)
	case opNull:
		// Fields come in any order, so the flag must not undo values before it.
		if x == 0 {
			d.makeEmpty(r.message, p)
		} else if r.typ.Value(p).Len() == 0 {
			r.typ.Clear(p)
		}
	case opByteArray:
		if x != 0 && x != uint64(r.typ.Size) {
			return d.typeError(at.from, fmt.Sprintf("%d bytes", x), r.typ, nil)
		}
		array := mem.AsSlice[byte](p, int(r.typ.Size))
		clear(array[copy(array, d.src[at.from:at.to]):])
	}
	return at.to
}

// narrow stores a number, read from src[from:to], whose Go type may be too small for it.
func (d *decoder) narrow(v value, p mem.Pointer, x uint64, from, to int) int {
	target, scalar := v.typ.Value(p), opsByKind[v.kind]
	if scalar.size == 4 {
		x = uint64(uint32(x))
	}
	number := int64(x)
	switch {
	case scalar.op == opZigzag32 || scalar.op == opZigzag64:
		number = protowire.DecodeZigZag(x)
	case scalar.op == opInt32 || scalar.size == 4 && target.CanInt():
		number = int64(int32(x))
	}
	switch {
	case target.CanInt() && !target.OverflowInt(number):
		target.SetInt(number)
	case target.CanUint() && !target.OverflowUint(uint64(number)):
		target.SetUint(uint64(number))
	case target.CanUint() && scalar.size == 8:
		return d.typeError(from, fmt.Sprint("integer ", x), v.typ, nil)
	default:
		return d.typeError(from, fmt.Sprint("integer ", number), v.typ, nil)
	}
	return to
}

// makeEmpty turns a nil collection into an empty one.
func (d *decoder) makeEmpty(m *message, p mem.Pointer) {
	switch {
	case !p.HoldsNil():
	case m.fields[0].label == repeated:
		*mem.As[mem.Slice](p) = mem.EmptySlice()
	default:
		d.alloc.MakeMap(m.readers.near[protowire.EncodeTag(1, protowire.BytesType)].pairs, p, 0)
	}
}

var errFieldNumber = errors.New("a field number is outside 1 to 536,870,911")

// unknown takes a field that m does not declare, whose tag is src[start:i]. It keeps the
// field if there is a place for it.
func (d *decoder) unknown(m *message, base mem.Pointer, tag uint64, start, i, end, depthLeft int) int {
	if tag>>3 < 1 || tag>>3 > uint64(protowire.MaxValidNumber) {
		return d.malformed(start, errFieldNumber)
	}
	number, wire := protowire.DecodeTag(tag)
	size := protowire.ConsumeFieldValue(number, wire, mem.Bytes(d.src[i:end]))
	if size < 0 {
		return d.malformed(start, fmt.Errorf("unknown field %d: %w", number, protowire.ParseError(size)))
	}
	if m.isExtension(base, number) {
		return d.foreign(m, base, start, i+size, depthLeft+1, 0)
	}
	if m.unknown != nil && !d.config.DiscardUnknown {
		d.alloc.Charge(uint64(i + size - start))
		kept := mem.As[[]byte](base.Add(*m.unknown))
		*kept = append(protowire.AppendTag(*kept, number, wire), d.src[i:i+size]...)
	}
	return i + size
}
