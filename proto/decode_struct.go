package proto

import (
	"encoding/json"
	"fmt"
	"io"
	"time"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// message merges src[i:end] into the message at p, with room for so many
// levels. If endTag is not zero it reads a group instead, up to that tag.
func (d *decoder) message(m *message, p unsafe.Pointer, i, end, room int, endTag uint64) int {
	if room <= 0 {
		return d.tooDeep(i)
	}
	switch m.class {
	case collectionClass:
		m.makeEmpty(p)
	case timeClass:
		return d.time(m, (*time.Time)(p), i, end, room-1)
	case durationClass:
		return d.duration(m, (*time.Duration)(p), i, end, room-1)
	case numberClass:
		return d.number(m, (*json.Number)(p), i, end, room-1)
	case foreignClass:
		return d.foreign(m, p, i, end, room, endTag)
	}
	i = d.fields(m, p, i, end, room-1, endTag)
	for _, offset := range m.readers.required {
		d.partial = d.partial || *(*unsafe.Pointer)(unsafe.Add(p, offset)) == nil
	}
	return i
}

// fields is the hot loop. It finds the reader for each tag, and stores the
// commonest values itself when nothing about them is unusual.
func (d *decoder) fields(m *message, base unsafe.Pointer, i, end, room int, endTag uint64) int {
	s := d.src[:end]
	for uint(i) < uint(len(s)) {
		start, tag := i, uint64(s[i])
		if i++; tag >= 0x80 {
			if uint(i) < uint(len(s)) && s[i] < 0x80 {
				tag, i = tag-0x80|uint64(s[i])<<7, i+1
			} else if tag, i = consumeVarint(s, start); i < 0 {
				return d.badVarint(start, i)
			}
		}
		var r *reader
		if near := m.readers.near; tag < uint64(len(near)) {
			r = near[tag]
		} else {
			r = m.readers.far[tag]
		}
		if r == nil {
			if tag == endTag && tag != 0 {
				return i
			}
			if i = d.unknown(m, base, tag, start, i, end); i < 0 {
				return failed
			}
			continue
		}

		p := unsafe.Add(base, r.offset)
		if r.place == asKey {
			p = d.key
		}
		if uint(i) < uint(len(s)) {
			switch x := uint64(s[i]); r.quick {
			case opText:
				if next := i + 1 + int(x); x < 0x80 && next <= len(s) {
					to := d.arena.Carve(int(x))
					if to == nil {
						to = d.arena.Room(int(x), len(d.src)-next)
					}
					if to != nil {
						*(*string)(p) = unsafe.String((*byte)(to), x)
						if simd.CopyUTF8(to, s[i+1:next]) {
							i = next
							continue
						}
					}
				}
			case opVarint64, opInt32:
				next := i + 1
				if x >= 0x80 {
					if x, next = consumeVarint(d.src, i); uint(next) > uint(len(s)) {
						break
					}
				}
				if i = next; r.quick == opVarint64 {
					*(*uint64)(p) = x
				} else {
					*(*uint32)(p) = uint32(x)
				}
				continue
			case opFixed64:
				if i+8 <= len(s) {
					*(*uint64)(p), i = mem.Load64(s, i), i+8
					continue
				}
			}
		}
		if i = d.field(r, base, tag, start, i, end, room); i < 0 {
			return failed
		}
	}
	if endTag != 0 {
		return d.malformed(end, fmt.Errorf("group %d does not end: %w", endTag>>3, io.ErrUnexpectedEOF))
	}
	return i
}

// field reads any field whose tag is src[start:i], and the rest of its run if
// it is repeated. It takes the number or length from the wire, finds the place
// for the value, and stores it.
func (d *decoder) field(r *reader, base unsafe.Pointer, tag uint64, start, i, end, room int) int {
	for s := d.src[:end]; ; start, i = i, i+1 {
		// After this, x is the number, or else the value is s[from:i].
		var x uint64
		from := i
		if tag&5 != 0 {
			if x, i = d.fixed(tag, i, end); i < 0 {
				return d.within(r, nil)
			}
		} else if uint(i) < uint(len(s)) && s[i] < 0x80 {
			x, i = uint64(s[i]), i+1
		} else if x, i = consumeVarint(d.src, i); uint(i) > uint(len(s)) {
			d.badVarint(from, i)
			return d.within(r, nil)
		}
		if protowire.Type(tag&7) == protowire.BytesType {
			if x > uint64(len(s)-i) {
				d.falseLength(from, x, len(s)-i)
				return d.within(r, nil)
			}
			from, i = i, i+int(x)
		}

		p := unsafe.Add(base, r.offset)
		if r.place == appended {
			list := (*mem.Slice)(p)
			if list.Len == list.Cap || d.config.Merge {
				d.makeRoom(r, list, tag, start, end)
			}
			p = unsafe.Add(list.Data, uintptr(list.Len)*r.element.Size)
			if r.pointer && *(*unsafe.Pointer)(p) == nil && !d.config.Merge {
				d.arena.Populate(r.typ, list)
			}
			list.Len++
		} else if r.place != atOffset {
			p = d.place(r, base)
		}
		if r.pointer {
			if *(*unsafe.Pointer)(p) == nil {
				*(*unsafe.Pointer)(p) = d.arena.New(r.typ)
			}
			p = *(*unsafe.Pointer)(p)
		}

		switch r.op {
		case opVarint64, opFixed64:
			*(*uint64)(p) = x
		case opInt32, opUint32, opFixed32:
			*(*uint32)(p) = uint32(x)
		case opZigzag64:
			*(*int64)(p) = protowire.DecodeZigZag(x)
		case opZigzag32:
			*(*int32)(p) = int32(protowire.DecodeZigZag(uint64(uint32(x))))
		case opBool:
			*(*bool)(p) = x != 0
		case opText:
			i = d.text((*string)(p), from, i)
		case opString:
			*(*string)(p) = d.arena.String(d.src, from, i)
		case opMessage:
			if r.message.simple && room > 0 {
				i = d.fields(r.message, p, from, i, room-1, 0)
			} else {
				i = d.message(r.message, p, from, i, room, 0)
			}
		default:
			i = d.composite(r, p, x, extent{start, from, i, end}, room)
		}
		if i < 0 {
			return d.within(r, base)
		}
		if r.place != appended || i >= len(s) || uint64(s[i]) != tag || tag >= 0x80 {
			return i
		}
	}
}

// text stores src[from:to], which must be UTF-8.
func (d *decoder) text(target *string, from, to int) int {
	s := d.src[from:to]
	space := d.arena.Carve(len(s))
	if space == nil {
		space = d.arena.Room(len(s), len(d.src)-to)
	}
	var valid bool
	if space != nil {
		*target = unsafe.String((*byte)(space), len(s))
		valid = simd.CopyUTF8(space, s)
	} else {
		*target = d.arena.String(d.src, from, to)
		valid = simd.ValidUTF8(s)
	}
	if !valid {
		return d.malformed(from, ErrInvalidUTF8)
	}
	return to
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

// within adds a reader's field to the path of an error, and its last element
// if base, the message, is given.
func (d *decoder) within(r *reader, base unsafe.Pointer) int {
	if r.place == appended && base != nil {
		d.trail.Index((*mem.Slice)(unsafe.Add(base, r.offset)).Len - 1)
	}
	return d.trail.Field(r.name)
}
