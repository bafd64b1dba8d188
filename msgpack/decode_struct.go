package msgpack

import (
	"errors"
	"math"
	"math/bits"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A decodeField is a struct field, ready to be recognised in the input.
type decodeField struct {
	key    keys.Pattern // its name as a str
	op     op
	offset uintptr
	next   *decodeField // the field most likely to follow, if that is known
	plan   *decodePlan
	name   string

	embedded bool // it is behind a pointer, which is what lies at the offset
}

// noField stands for a key that names no field, and passes over its value.
var noField = decodeField{
	key:  keys.NewPattern(""),
	plan: &decodePlan{decode: func(d *decoder, _ *decodePlan, _ unsafe.Pointer, i, room int) int { return d.skip(i, room) }},
}

func decodeStruct(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	s, count := d.src, int(peek(d.src, i))-fixMap
	if uint(count) <= maxFixCount && room > 0 {
		i++
	} else if wide, next := d.open(mapFamily, i, room); next >= 0 {
		count, i = wide, next
	} else {
		return decodeTuple(d, plan, p, i, room)
	}
	expected := &noField
	if len(plan.fields) > 0 {
		expected = &plan.fields[0]
	}
	for ; count > 0; count-- {
		f := expected
		if f.key.StartsAt(s, i) && (len(f.key.Text) <= 16 || f.key.ContinuesAt(s, i)) {
			i += len(f.key.Text)
		} else if f, i = d.findField(plan, expected, i, room-1); i < 0 {
			return failed
		}
		if f.next != nil {
			expected = f.next
		}
		value := unsafe.Add(p, f.offset)
		if i+9 <= len(s) {
			switch c := s[i]; f.op {
			case opString:
				if from, size := shortStr(s, i); from+size <= len(s) {
					if to := d.arena.Carve(size); to != nil {
						if size <= 16 && from+16 <= len(s) && d.arena.Spare() >= 16 {
							// One move and no branch on the length. The next value overwrites the excess.
							*(*[16]byte)(to) = *(*[16]byte)(mem.Bytes(s[from:]))
						} else {
							mem.Fill(to, s[from:from+size])
						}
						*(*string)(value), i = unsafe.String((*byte)(to), size), from+size
						continue
					}
				}
			case opInt64:
				if x, size := shortUint(s, i); int64(x) >= 0 {
					*(*uint64)(value), i = x, i+size
					continue
				}
			case opInt32:
				if x, size := shortUint(s, i); x <= math.MaxInt32 {
					*(*int32)(value), i = int32(x), i+size
					continue
				}
			case opBool:
				if c&^1 == codeFalse {
					*(*bool)(value), i = c == codeTrue, i+1
					continue
				}
			case opFloat64:
				if c == codeFloat64 {
					*(*uint64)(value), i = bits.ReverseBytes64(mem.Load64(s, i+1)), i+9
					continue
				}
			}
		}
		if i = f.plan.decode(d, f.plan, value, i, room-1); i < 0 {
			return d.trail.Field(f.name)
		}
	}
	return i
}

var errUnknownField = errors.New("the key matches no field, and Config.DisallowUnknownFields is set")

// findField reads the key at i.
func (d *decoder) findField(plan *decodePlan, expected *decodeField, i, room int) (f *decodeField, end int) {
	if expected.key.NearEnd(d.src, i) {
		return expected, i + len(expected.key.Text)
	}
	from, end := d.text(i)
	if end >= 0 {
		f = plan.byName[d.src[from:end]]
	}
	switch {
	case f != nil:
		return f, end
	case !d.codec.config.DisallowUnknownFields:
		return &noField, d.skip(i, room)
	case d.misfit(plan.typ, i, room, errUnknownField) < 0 && end >= 0:
		d.trail.Key(d.src[from:end])
	}
	return nil, failed
}

// decodeTuple decodes a struct from an array, which may be shorter or longer.
func decodeTuple(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	count, next := d.open(arrayFamily, i, room)
	if next < 0 {
		return d.unexpected(plan, p, i, room)
	}
	for index := range count {
		f := &noField
		if index < len(plan.fields) {
			f = &plan.fields[index]
		}
		value := unsafe.Add(p, f.offset)
		// The fields behind an embedded pointer that is nil are written as nil.
		if f.embedded && *(*unsafe.Pointer)(value) == nil && peek(d.src, next) == codeNil {
			next++
		} else if next = f.plan.decode(d, f.plan, value, next, room-1); next < 0 {
			return d.trail.Field(f.name)
		}
	}
	return next
}
