package msgpack

import (
	"math"
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// scalars is the hot loop. It decodes up to count fields, from f on, for as long as
// each is the one expected and a scalar in one of its usual forms. It returns what is
// left for the general code, and raises no error itself.
//
// It makes no call, since one would spill its registers at every field.
func (d *decoder) scalars(f *decodeField, p mem.Pointer, i, count int) (expected *decodeField, next, left int) {
	in := d.view.Reader()
	for ; count > 0 && i <= d.view.Limit && f.key.Matches(in, i); f, p, count = f.next, p.Add(f.stride), count-1 {
		at := i + len(f.key.Text)
		switch c := in.Byte(at); f.fastOp {
		case opString:
			size := int(c - fixStr)
			if c == str8 {
				at, size = at+1, int(in.Byte(at+1))
			} else if size > 31 {
				return f, i, count
			}
			if at++; at+size > d.view.Limit {
				return f, i, count
			}
			to := d.alloc.TryAlloc(size)
			if to.IsNil() {
				return f, i, count
			}
			switch from := in.At(at); {
			case size > 32:
				mem.CopyLong(to, from, size)
			case size+d.alloc.Spare() >= 32: // the next value overwrites the excess
				mem.Copy32(to, from)
			case size >= 8:
				mem.CopyWords(to, from, size)
			default:
				mem.CopyBytes(to, from, size)
			}
			*mem.As[string](p.Add(f.offset)), i = mem.StringAt(to, size), at+size
		case opInt64, opInt32:
			x := uint64(c)
			if at++; c&^3 == uint8Code { // a branch on the width would be mispredicted
				x, at = bits.ReverseBytes64(in.Word(at))>>((64-8<<(c&3))&63), at+1<<(c&3)
			} else if c >= 0x80 {
				return f, i, count
			}
			if at > d.view.Limit {
				return f, i, count
			}
			switch {
			case f.fastOp == opInt64 && x <= math.MaxInt64:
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
