package proto

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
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
	for _, offset := range m.readers.required {
		d.partial = d.partial || p.Add(offset).HoldsNil()
	}
	return i
}

// fields is the hot loop. It finds the reader for each tag, and stores the most common
// values itself when nothing about them is unusual.
func (d *decoder) fields(m *message, base mem.Pointer, i, end, depthLeft int, endTag uint64) int {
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

		p := base.Add(r.offset)
		if r.place == asKey {
			p = d.key
		}
		if uint(i) < uint(len(s)) {
			switch x := uint64(s[i]); r.fastOp {
			case opText:
				if next := i + 1 + int(x); x < 0x80 && next <= len(s) {
					to := d.alloc.TryAlloc(int(x))
					if to.IsNil() {
						to = d.alloc.AllocInNewBlock(int(x), len(d.src)-next)
					}
					if !to.IsNil() {
						*mem.As[string](p) = mem.StringAt(to, int(x))
						if simd.CopyUTF8(to.Raw(int(x)), s[i+1:next]) {
							i = next
							continue
						}
					}
				}
			case opVarint64, opInt32, opUint32, opBool:
				next := i + 1
				if x >= 0x80 {
					if x, next = consumeVarint(d.src, i); uint(next) > uint(len(s)) {
						break
					}
				}
				storeVarint(r.op, p, x)
				i = next
				continue
			case opOptionalVarint:
				next := i + 1
				if x >= 0x80 {
					x, next = consumeVarint(d.src, i)
				}
				if uint(next) <= uint(len(s)) && p.HoldsNil() {
					if to := d.alloc.TryAllocScalar(int(r.typ.Size)); !to.IsNil() {
						p.SetPointer(to)
						i = next
						storeVarint(r.op, to, x)
						continue
					}
				}
			case opFixed64:
				if i+8 <= len(s) {
					*mem.As[uint64](p), i = mem.Load64(s, i), i+8
					continue
				}
			}
		}
		if i = d.field(r, base, tag, start, i, end, depthLeft); i < 0 {
			return failed
		}
	}
	if endTag != 0 {
		return d.malformed(end, fmt.Errorf("group %d does not end: %w", endTag>>3, io.ErrUnexpectedEOF))
	}
	return i
}

func storeVarint(op op, p mem.Pointer, x uint64) {
	switch op {
	case opVarint64:
		*mem.As[uint64](p) = x
	case opBool:
		*mem.As[bool](p) = x != 0
	default:
		*mem.As[uint32](p) = uint32(x)
	}
}
