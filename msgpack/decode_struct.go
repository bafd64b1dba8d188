package msgpack

import (
	"errors"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A decodeField is a struct field, ready to be recognised in the input.
type decodeField struct {
	key    shortKey // for decoder.scalars, like the next two
	fastOp op
	stride uintptr // from one element to the next, if the field describes the elements of an array
	offset uintptr
	next   *decodeField // the field most likely to follow
	others keyTable     // those of its struct, itself included
	plan   *decodePlan
	name   string

	named    bool // its name finds it, and no other field
	embedded bool // it is behind a pointer, which is what lies at the offset
}

// noField is used for a key that names no field, and skips its value.
var noField = decodeField{
	key:  noKey,
	plan: &decodePlan{decode: func(d *decoder, _ *decodePlan, _ mem.Pointer, i, depthLeft int) int { return d.skip(i, depthLeft) }},
}

func decodeStruct(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count := int(peek(d.src, i)) - fixMap
	if uint(count) <= maxFixCount && depthLeft > 0 {
		i++
	} else if wide, next := d.open(mapFamily, i, depthLeft); next >= 0 {
		count, i = wide, next
	} else {
		return decodeTuple(d, plan, p, i, depthLeft)
	}
	expected, i, count := d.scalars(plan.first, p, i, count)
	if count == 0 {
		return i
	}
	return d.otherFields(plan, expected, p, i, count, depthLeft-1)
}

// otherFields decodes count more fields, from one at which [decoder.scalars] has stopped.
func (d *decoder) otherFields(plan *decodePlan, expected *decodeField, p mem.Pointer, i, count, depthLeft int) int {
	for in := d.view.Reader(); count > 0; {
		f := expected
		switch {
		case i > d.view.Limit || !isShortKey(in.Byte(i)):
			if f, i = d.findField(plan, expected, i, depthLeft); i < 0 {
				return failed
			}
		case f.key.startsAt(in, i) && f.key.endsAt(in, i) && i+f.key.size <= len(d.src):
			i += f.key.size
		default:
			size := 1 + int(in.Byte(i)-fixStr)
			switch f = plan.byKey.find(in, i); {
			case i+size > len(d.src) || f == nil && d.codec.config.DisallowUnknownFields:
				if f, i = d.findField(plan, expected, i, depthLeft); i < 0 {
					return failed
				}
			case f == nil:
				if i = d.skip(i+size, depthLeft); i < 0 {
					return failed
				}
				expected, i, count = d.scalars(expected, p, i, count-1)
				continue
			case f.fastOp != opOther:
				before := count
				if expected, i, count = d.scalars(f, p, i, count); count < before {
					continue
				}
				fallthrough
			default:
				i += size
			}
		}
		if f.next != nil {
			expected = f.next
		}
		if i = f.plan.decode(d, f.plan, p.Add(f.offset), i, depthLeft); i < 0 {
			return d.errPath.Field(f.name)
		}
		if count--; count > 0 && expected.fastOp != opOther {
			expected, i, count = d.scalars(expected, p, i, count)
		}
	}
	return i
}

var errUnknownField = errors.New("the key matches no field, and Config.DisallowUnknownFields is set")

// findField reads the key at i, whatever its form.
func (d *decoder) findField(plan *decodePlan, expected *decodeField, i, depthLeft int) (f *decodeField, end int) {
	from, end := d.text(i)
	if end >= 0 {
		if f = expected; !f.named || f.name != d.src[from:end] {
			f = plan.byName[d.src[from:end]]
		}
	}
	switch {
	case f != nil:
		return f, end
	case !d.codec.config.DisallowUnknownFields:
		if end < 0 { // the key is no text
			end = d.skip(i, depthLeft)
		}
		return &noField, end
	case d.typeError(plan.typ, i, depthLeft, errUnknownField) < 0 && end >= 0:
		d.errPath.Key(d.src[from:end])
	}
	return nil, failed
}

// decodeTuple decodes a struct from an array, which may be shorter or longer.
func decodeTuple(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(arrayFamily, i, depthLeft)
	if next < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	for index := range count {
		f := &noField
		if index < len(plan.fields) {
			f = &plan.fields[index]
		}
		value := p.Add(f.offset)
		// The fields behind an embedded pointer that is nil are written as nil.
		if f.embedded && value.HoldsNil() && peek(d.src, next) == codeNil {
			next++
		} else if next = f.plan.decode(d, f.plan, value, next, depthLeft-1); next < 0 {
			return d.errPath.Field(f.name)
		}
	}
	return next
}
