package proto

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// message merges src[i:end] into the message at p, which may nest depthLeft levels. If
// endTag is not zero it reads a group instead, up to that tag.
func (d *decoder) message(m *message, p mem.Pointer, i, end, depthLeft int, endTag uint64) int {
	if depthLeft <= 0 {
		return d.tooDeep(i)
	}
	switch m.class {
	case watchingClass:
		return d.watching(m, p, i, end, depthLeft-1)
	case convertedClass:
		return d.convertedMessage(m.rule, m.proxy, p, i, end, depthLeft)
	case collectionClass:
		d.makeEmpty(m, p)
	case timeClass:
		return d.time(m, mem.As[time.Time](p), i, end, depthLeft-1)
	case durationClass:
		return d.duration(m, mem.As[time.Duration](p), i, end, depthLeft-1)
	case numberClass:
		return d.number(m, mem.As[json.Number](p), i, end, depthLeft-1)
	case foreignClass:
		return d.foreign(m, p, i, end, depthLeft, endTag)
	}
	i = d.fields(m, p, i, end, depthLeft-1, endTag)
	for _, f := range m.readers.required {
		d.partial = d.partial || f.isAbsent(p)
	}
	return i
}

// isAbsent requires that f is optional or flagged.
func (f *field) isAbsent(base mem.Pointer) bool {
	if f.label == flagged {
		return !f.flag.IsSet(base)
	}
	return base.Add(f.offset).HoldsNil()
}

// fields reads the fields in src[i:end], or those of a group up to endTag.
func (d *decoder) fields(m *message, base mem.Pointer, i, end, depthLeft int, endTag uint64) int {
	if i = d.scalars(m.readers.shortcuts, base, i, end); i == end && endTag == 0 {
		return i
	}
	return d.otherFields(m, base, i, end, depthLeft, endTag)
}

// otherFields is fields from one at which [decoder.scalars] has stopped.
func (d *decoder) otherFields(m *message, base mem.Pointer, i, end, depthLeft int, endTag uint64) int {
	for s := d.src[:end]; uint(i) < uint(len(s)); {
		start, tag := i, uint64(s[i])
		if i++; tag >= 0x80 {
			if tag, i = consumeVarint(s, start); i < 0 {
				return d.badVarint(start, i)
			}
		}
		var r *reader
		if near := m.readers.near; tag < uint64(len(near)) {
			r = near[tag]
		} else {
			r = m.readers.far[tag]
		}
		switch {
		case r == nil && tag == endTag && tag != 0:
			return i
		case r == nil:
			i = d.unknown(m, base, tag, start, i, end, depthLeft)
		case r.op == opMessage && r.place <= appended && r.message.simple && depthLeft > 0 && !d.config.Merge:
			i = d.messages(r, base, tag, start, i, end, depthLeft)
		case r.op == opPacked && r.inner.op <= opUint32:
			if next := d.fewVarints(r.inner, mem.As[mem.Slice](base.Add(r.offset)), i, end); next > i {
				i = next
				break
			}
			fallthrough
		default:
			i = d.field(r, base, tag, start, i, end, depthLeft)
		}
		if i < 0 {
			return failed
		}
		if i < end {
			i = d.scalars(m.readers.shortcuts, base, i, end)
		}
	}
	if endTag != 0 {
		return d.malformed(end, fmt.Errorf("group %d does not end: %w", endTag>>3, io.ErrUnexpectedEOF))
	}
	return i
}

// messages is [decoder.field] for a simple message, or a list of them.
func (d *decoder) messages(r *reader, base mem.Pointer, tag uint64, start, i, end, depthLeft int) int {
	for in := mem.ReaderOf(d.src); ; start, i = i, i+1 {
		// A length of one or two bytes, or else more than there is.
		from, to := i+1, end+1
		if from < end {
			if size := int(in.Byte(i)); size < 0x80 {
				to = from + size
			} else if high := int(in.Byte(from)); high < 0x80 {
				from++
				to = from + size - 0x80 + high<<7
			}
		}
		if uint(to) > uint(end) {
			return d.field(r, base, tag, start, i, end, depthLeft)
		}
		p := base.Add(r.offset)
		if r.place == appended {
			if r.list != nil {
				p = d.alloc.Pointee(r.list, p)
			}
			list := mem.As[mem.Slice](p)
			if list.Len == list.Cap {
				d.makeRoom(r, list, tag, start, end)
			}
			p = list.Spare(r.element)
			list.Len++
		}
		if r.pointer {
			if p.HoldsNil() {
				p.SetPointer(d.alloc.New(r.typ))
			}
			p = p.Deref(r.typ)
		}
		if i = d.scalars(r.message.readers.shortcuts, p, from, to); i < to {
			if i = d.otherFields(r.message, p, i, to, depthLeft-1, 0); i < 0 {
				return d.within(r, base)
			}
		}
		if i >= end || uint64(in.Byte(i)) != tag || tag >= 0x80 {
			return i
		}
	}
}
