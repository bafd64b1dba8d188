package msgpack

import (
	"math"
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// scalars is the hot loop. It decodes up to count fields, from f on, for as long as each
// key is the expected one or is found at the first try, and each value is a scalar in one
// of its usual forms. It returns what is left for the general code, and raises no error itself.
//
// It makes no call, since one would spill its registers at every field.
func (d *decoder) scalars(f *decodeField, p mem.Pointer, i, count int) (expected *decodeField, next, left int) {
	in := d.view.Reader()
	if i > d.view.Limit {
		return f, i, count
	}
	for ; count > 0; f, p, count = f.next, p.Add(f.stride), count-1 {
		for !f.key.startsAt(in, i) {
			if len(f.others) == 0 || !isShortKey(in.Byte(i)) {
				return f, i, count
			}
			if guess := f.others[hashKey(in, i)&uint(len(f.others)-1)]; guess != nil {
				if !guess.key.startsAt(in, i) {
					return f, i, count
				}
				f = guess
				break
			}
			// No field has this key.
			at := i + 1 + int(in.Byte(i)-fixStr)
			size := int(wholeSizes[in.Byte(at)])
			if size == 0 || at+size > d.view.Limit || d.codec.config.DisallowUnknownFields {
				return f, i, count
			}
			if i, count = at+size, count-1; count == 0 {
				return f, i, count
			}
		}
		if f.key.size > 16 && !f.key.endsAt(in, i) {
			break
		}
		at := i + f.key.size
		switch c := in.Byte(at); f.fastOp {
		case opString:
			size := int(c) - fixStr
			if at++; uint(size-1) < maxFixStr && at+size <= d.view.Limit && d.alloc.Spare() >= 32 {
				to := d.alloc.Take(size)
				mem.Copy32(to, in.At(at)) // the next value overwrites the excess
				*mem.As[string](p.Add(f.offset)), i = mem.StringAt(to, size), at+size
				continue
			}
			if c == str8 {
				at, size = at+1, int(in.Byte(at))
			} else if uint(size) > maxFixStr {
				return f, i, count
			}
			if at+size > d.view.Limit || size > d.alloc.Spare() {
				return f, i, count
			}
			if i = at + size; size == 0 {
				*mem.As[string](p.Add(f.offset)) = ""
				continue
			}
			to, from := d.alloc.Take(size), in.At(at)
			switch {
			case size > 32:
				mem.CopyLong(to, from, size)
			case size >= 16:
				mem.CopyEnds[[16]byte](to, from, size)
			case size >= 8:
				mem.CopyEnds[[8]byte](to, from, size)
			case size >= 4:
				mem.CopyEnds[[4]byte](to, from, size)
			default:
				mem.CopyBytes(to, from, size)
			}
			*mem.As[string](p.Add(f.offset)) = mem.StringAt(to, size)
		case opInt64, opInt32:
			x := uint64(c)
			if at++; c&^3 == uint8Code { // a branch on the width would be mispredicted
				width := unsignedWidths[c&3]
				x, at = bits.ReverseBytes64(in.Word(at))>>(width.unusedBits&63), at+int(width.bytes)
			} else if c >= 0x80 {
				return f, i, count
			}
			switch {
			case at > d.view.Limit:
				return f, i, count
			case f.fastOp == opInt64 && int64(x) >= 0:
				*mem.As[uint64](p.Add(f.offset)), i = x, at
			case x <= math.MaxInt32:
				*mem.As[uint32](p.Add(f.offset)), i = uint32(x), at
			default:
				return f, i, count
			}
		case opFloat64:
			if c != codeFloat64 || at+9 > d.view.Limit {
				return f, i, count
			}
			*mem.As[uint64](p.Add(f.offset)), i = bits.ReverseBytes64(in.Word(at+1)), at+9
		case opBool:
			if c&^1 != codeFalse || at >= d.view.Limit {
				return f, i, count
			}
			*mem.As[bool](p.Add(f.offset)), i = c == codeTrue, at+1
		default:
			return f, i, count
		}
	}
	return f, i, count
}

// unsignedWidths describes the four codes of unsigned integers.
var unsignedWidths = [4]struct{ bytes, unusedBits uint8 }{{1, 56}, {2, 48}, {4, 32}, {8, 0}}
