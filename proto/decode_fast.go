package proto

import (
	"math"
	"math/bits"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A shortcut is what [decoder.scalars] does for one tag. The zero shortcut does nothing.
type shortcut struct {
	offset uint32
	op     shortOp
	mask   uint8  // of the presence bit
	flag   uint16 // the offset of that
}

func (s *shortcut) setFlag(base mem.Pointer) { *mem.As[uint8](base.Add(uintptr(s.flag))) |= s.mask }

// A shortOp is the wire type of a field and the way it is stored. Their order saves tests.
type shortOp uint8

const (
	shortNone shortOp = iota
	shortFixed64
	shortFixed32
	shortOptionalFixed64
	shortFlaggedFixed64
	shortFlaggedFixed32

	// From here on, a value starts with a varint.
	shortText
	shortTextElement
	shortFlaggedText
	shortHeldText
	shortHeldUnchecked
	shortUnchecked

	// From here on, that is all of it.
	shortVarint64
	shortVarint32
	shortBool
	shortZigzag64
	shortZigzag32
	shortOptional64
	shortOptional32
	shortOptionalBool
	shortFlagged64
	shortFlagged32
	shortFlaggedBool
	shortFlaggedZigzag64
	shortFlaggedZigzag32
)

var (
	shortOps = map[op]shortOp{
		opFixed64: shortFixed64, opFixed32: shortFixed32, opText: shortText, opString: shortUnchecked,
		opVarint64: shortVarint64, opInt32: shortVarint32, opUint32: shortVarint32, opBool: shortBool,
		opZigzag64: shortZigzag64, opZigzag32: shortZigzag32,
	}
	optionalSizes    = [...]int{8, 4, 1} // from shortOptional64 on
	optionalShortOps = map[op]shortOp{
		opVarint64: shortOptional64, opInt32: shortOptional32, opUint32: shortOptional32, opBool: shortOptionalBool,
		opFixed64: shortOptionalFixed64,
	}
	flaggedShortOps = map[op]shortOp{
		opVarint64: shortFlagged64, opInt32: shortFlagged32, opUint32: shortFlagged32, opBool: shortFlaggedBool,
		opZigzag64: shortFlaggedZigzag64, opZigzag32: shortFlaggedZigzag32,
		opFixed64: shortFlaggedFixed64, opFixed32: shortFlaggedFixed32, opText: shortFlaggedText,
	}
)

func (r *reader) shortcut() shortcut {
	s := shortcut{offset: uint32(r.offset)}
	switch {
	case uint64(r.offset) > math.MaxUint32:
	case r.field != nil && r.field.flag.Offset > math.MaxUint16:
	case r.op == opHeldText:
		if s.op = shortHeldUnchecked; r.value.utf8 {
			s.op = shortHeldText
		}
		s.flag, s.mask = uint16(r.field.flag.Offset), r.field.flag.Mask
	case r.place == atOffset && r.pointer:
		s.op = optionalShortOps[r.op]
	case r.place == atOffset:
		s.op = shortOps[r.op]
	case r.place == appended && r.op == opText && !r.pointer:
		s.op = shortTextElement
	case r.place == besideFlag && !r.pointer:
		s.op, s.flag, s.mask = flaggedShortOps[r.op], uint16(r.field.flag.Offset), r.field.flag.Mask
	}
	return s
}

// scalars is the hot loop. It stores the fields of src[i:end] for as long as they have a
// shortcut and nothing about them is unusual. It returns where it stopped, and raises no error.
//
// It leaves text to be checked by the block; see [decoder.finish].
func (d *decoder) scalars(shortcuts []shortcut, base mem.Pointer, i, end int) int {
	in := mem.ReaderOf(d.src)
	for i+1 < end {
		tag, at := uint(in.Byte(i)), i+1
		if tag >= 0x80 { // one of three bytes or more comes out above all shortcuts
			if tag, at = tag-0x80+uint(in.Byte(at))<<7, at+1; at == end {
				return i
			}
		}
		if tag >= uint(len(shortcuts)) {
			return i
		}
		op, p := shortcuts[tag].op, base.Add(uintptr(shortcuts[tag].offset))
		if op < shortText {
			switch {
			case op == shortFixed64 && at+8 <= end:
				*mem.As[uint64](p), i = in.Word(at), at+8
			case op == shortFixed32 && at+4 <= end:
				*mem.As[uint32](p), i = mem.Load32(d.src, at), at+4
			case op == shortOptionalFixed64 && at+8 <= end && p.HoldsNil():
				to := d.alloc.TryAllocScalar(8)
				if to.IsNil() {
					return i
				}
				p.SetPointer(to)
				*mem.As[uint64](to), i = in.Word(at), at+8
			case op == shortFlaggedFixed64 && at+8 <= end:
				shortcuts[tag].setFlag(base)
				*mem.As[uint64](p), i = in.Word(at), at+8
			case op == shortFlaggedFixed32 && at+4 <= end:
				shortcuts[tag].setFlag(base)
				*mem.As[uint32](p), i = mem.Load32(d.src, at), at+4
			default:
				return i
			}
			continue
		}

		x := uint64(in.Byte(at))
		if x < 0x80 {
			at++
		} else {
			var w uint64
			if lastWord := len(d.src) - 8; at <= lastWord {
				w = in.Word(at)
			} else if lastWord >= 0 {
				w = in.Word(lastWord) >> (uint(at-lastWord) * 8 & 63)
			} else {
				return i
			}
			if last := ^w & continuations; last != 0 {
				x, at = gatherBits(w&(last^(last-1))), at+bits.TrailingZeros64(last)>>3+1
			} else if at+maxVarint > len(d.src) {
				return i
			} else if rest := in.Word(at+2) >> 48; rest&0x80 == 0 {
				x, at = gatherBits(w)|rest<<56, at+9
			} else if rest>>8 == 1 {
				x, at = gatherBits(w)|rest<<56, at+10
			} else {
				return i
			}
			if at > end {
				return i
			}
		}

		if op < shortVarint64 {
			// Text that starts within a character could complete the text before it in the block.
			if x-1 >= uint64(end-at) || int8(in.Byte(at)) < -0x40 {
				return i
			}
			n := int(x)
			if n > d.alloc.Spare() || n > mem.MaxText {
				return i
			}
			switch op {
			case shortText:
			case shortFlaggedText:
				shortcuts[tag].setFlag(base)
			case shortUnchecked:
			case shortHeldText, shortHeldUnchecked:
				if !d.alloc.HasHeader() {
					return i
				}
				header := d.alloc.TakeHeader()
				p.SetPointer(header)
				shortcuts[tag].setFlag(base)
				p = header
			default:
				list := mem.As[mem.Slice](p)
				if list.Len == list.Cap {
					return i
				}
				p = list.Spare(stringType)
				list.Len++
			}
			var to mem.Pointer
			spare, from := d.alloc.Spare(), in.At(at)
			if op < shortHeldUnchecked {
				to = d.alloc.Take(n)
			} else {
				to, spare = d.alloc.TakeUnchecked(n), 0
			}
			switch {
			case n > 32:
				mem.CopyLong(to, from, n)
			case spare >= 32 && at+32 <= len(d.src): // the next value overwrites the excess
				mem.Copy32(to, from)
			case n >= 16:
				mem.CopyEnds[[16]byte](to, from, n)
			case n >= 8:
				mem.CopyEnds[[8]byte](to, from, n)
			case n >= 4:
				mem.CopyEnds[[4]byte](to, from, n)
			default:
				mem.CopyBytes(to, from, n)
			}
			*mem.As[string](p), i = mem.StringAt(to, n), at+n
			continue
		}

		switch {
		case op < shortOptional64:
		case op >= shortFlagged64:
			shortcuts[tag].setFlag(base)
			op -= shortFlagged64 - shortVarint64
		default:
			if !p.HoldsNil() {
				return i
			}
			to := d.alloc.TryAllocScalar(optionalSizes[op-shortOptional64])
			if to.IsNil() {
				return i
			}
			p.SetPointer(to)
			p, op = to, op-shortOptional64+shortVarint64
		}
		switch i = at; op {
		case shortVarint64:
			*mem.As[uint64](p) = x
		case shortVarint32:
			*mem.As[uint32](p) = uint32(x)
		case shortBool:
			*mem.As[bool](p) = x != 0
		case shortZigzag64:
			*mem.As[int64](p) = protowire.DecodeZigZag(x)
		default:
			*mem.As[int32](p) = int32(protowire.DecodeZigZag(uint64(uint32(x))))
		}
	}
	return i
}

var stringType = mem.TypeFor[string]()
