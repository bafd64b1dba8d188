package proto

import (
	"fmt"
	"io"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// field reads any field whose tag is src[start:i], and the rest of its run if
// it is repeated and has no shortcut. It takes the number or length from the wire, finds the place
// for the value, and stores it.
func (d *decoder) field(r *reader, base mem.Pointer, tag uint64, start, i, end, depthLeft int) int {
	for s := d.src[:end]; ; start, i = i, i+1 {
		// After this, x is the number, or else the value is s[from:i].
		var x uint64
		from := i
		if tag&5 != 0 {
			if x, i = d.fixed(tag, i, end); i < 0 {
				return d.errPath.Field(r.name)
			}
		} else if uint(i) < uint(len(s)) && s[i] < 0x80 {
			x, i = uint64(s[i]), i+1
		} else if x, i = consumeVarint(d.src, i); uint(i) > uint(len(s)) {
			d.badVarint(from, i)
			return d.errPath.Field(r.name)
		}
		if protowire.Type(tag&7) == protowire.BytesType {
			if x > uint64(len(s)-i) {
				d.falseLength(from, x, len(s)-i)
				return d.errPath.Field(r.name)
			}
			from, i = i, i+int(x)
		}

		p := base.Add(r.offset)
		if r.place == appended {
			if r.list != nil {
				p = d.alloc.Pointee(r.list, p)
			}
			list := mem.As[mem.Slice](p)
			if list.Len == list.Cap || d.config.Merge {
				d.makeRoom(r, list, tag, start, end)
			}
			p = list.Spare(r.element)
			list.Len++
		} else if r.place != atOffset {
			p = d.place(r, base)
		}
		if r.pointer {
			if p.HoldsNil() {
				p.SetPointer(d.alloc.New(r.typ))
			}
			p = p.Deref(r.typ)
		}

		switch r.op {
		case opVarint64, opFixed64:
			*mem.As[uint64](p) = x
		case opInt32, opUint32, opFixed32:
			*mem.As[uint32](p) = uint32(x)
		case opZigzag64:
			*mem.As[int64](p) = protowire.DecodeZigZag(x)
		case opZigzag32:
			*mem.As[int32](p) = int32(protowire.DecodeZigZag(uint64(uint32(x))))
		case opBool:
			*mem.As[bool](p) = x != 0
		case opText:
			i = d.text(mem.As[string](p), from, i)
		case opString:
			*mem.As[string](p) = d.uncheckedText(from, i)
		case opHeldText:
			i = d.heldText(r, base, from, i)
		case opBytes:
			// Empty bytes are nil unless nil would say that they are absent.
			if x == 0 && r.emptyIsNil {
				*mem.As[[]byte](p) = nil
			} else {
				*mem.As[[]byte](p) = d.alloc.Bytes(d.src, from, i)
			}
		case opMessage:
			if r.message.simple && depthLeft > 0 {
				i = d.fields(r.message, p, from, i, depthLeft-1, 0)
			} else {
				i = d.message(r.message, p, from, i, depthLeft, 0)
			}
		default:
			i = d.composite(r, p, x, extent{start, from, i, end}, depthLeft)
		}
		if i < 0 {
			return d.within(r, base)
		}
		if r.place != appended || i >= len(s) || uint64(s[i]) != tag || tag >= 0x80 || r.op == opText {
			return i
		}
	}
}

// text stores src[from:to], which must be UTF-8.
func (d *decoder) text(target *string, from, to int) int {
	s := d.src[from:to]
	if n := len(s); n > 0 && n <= 32 && d.alloc.Spare() >= 32 && from+32 <= len(d.src) && utf8.RuneStart(s[0]) {
		space := d.alloc.Take(n) // and so it is checked with its block
		mem.Copy32(space, mem.StringData(d.src).Add(uintptr(from)))
		*target = mem.StringAt(space, n)
		return to
	}
	if *target = d.uncheckedText(from, to); !simd.ValidUTF8(s) {
		return d.malformed(from, ErrInvalidUTF8)
	}
	return to
}

// heldText stores src[from:to] behind a pointer that the user never sees.
func (d *decoder) heldText(r *reader, base mem.Pointer, from, to int) int {
	var s string
	if !r.value.utf8 {
		s = d.uncheckedText(from, to)
	} else if d.text(&s, from, to) < 0 {
		return failed
	}
	base.Add(r.offset).SetPointer(d.alloc.Header(s))
	r.field.flag.Set(base) // last, since protobuf-go trusts it also after an error
	return to
}

// uncheckedText keeps src[from:to] apart from the text that is checked by the block.
func (d *decoder) uncheckedText(from, to int) string {
	switch {
	case from == to:
		return ""
	case d.alloc.Aliases():
		return d.src[from:to]
	}
	return d.alloc.CopyString(d.src[from:to], len(d.src)-to)
}

// fixed reads a value of four or eight bytes. At the start of a group it reads nothing.
func (d *decoder) fixed(tag uint64, i, end int) (x uint64, next int) {
	switch wire := protowire.Type(tag & 7); {
	case wire == protowire.Fixed64Type && i+8 <= end:
		return mem.Load64(d.src, i), i + 8
	case wire == protowire.Fixed32Type && i+4 <= end:
		return uint64(mem.Load32(d.src, i)), i + 4
	case wire == protowire.StartGroupType:
		return 0, i
	}
	return 0, d.malformed(i, io.ErrUnexpectedEOF)
}

func (d *decoder) falseLength(offset int, length uint64, left int) int {
	return d.malformed(offset, fmt.Errorf("a length of %d where %d bytes are left: %w", length, left, io.ErrUnexpectedEOF))
}

// within adds a reader's field to the path of an error, and its last element if it
// is a list. Base is the address of the message.
func (d *decoder) within(r *reader, base mem.Pointer) int {
	if list := base.Add(r.offset); r.place == appended {
		if r.list != nil {
			list = list.Deref(r.list)
		}
		d.errPath.Index(mem.As[mem.Slice](list).Len - 1)
	}
	return d.errPath.Field(r.name)
}

// place returns where a value goes that is neither at its offset nor appended.
func (d *decoder) place(r *reader, base mem.Pointer) mem.Pointer {
	p := base.Add(r.offset)
	switch r.place {
	case asKey:
		return d.key
	case inBox:
		return d.box(r, mem.As[mem.Interface](p))
	case besideFlag:
		r.field.flag.Set(base)
	case asMember:
		for _, other := range r.field.oneof.members {
			if other != r.field {
				other.holder.Clear(base.Add(other.offset))
			}
		}
	}
	return p
}

// box makes an interface hold a reader's variant, and returns the value's address.
func (d *decoder) box(r *reader, holder *mem.Interface) mem.Pointer {
	v := &r.field.variant
	if holder.Type != v.word {
		*holder = mem.Interface{Type: v.word}
	}
	if v.box == nil {
		return holder.DataWord()
	}
	// The old box may be shared or read-only, so a message is merged in a copy.
	box := d.alloc.New(v.box)
	if old := holder.DataWord().Deref(v.box); !old.IsNil() && r.message != nil {
		v.box.Value(box).Set(v.box.Value(old))
	}
	holder.DataWord().SetPointer(box)
	return box
}
