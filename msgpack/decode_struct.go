package msgpack

import (
	"errors"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A decodeField is a struct field, ready to be recognised in the input.
type decodeField struct {
	key    keys.Pattern // its name as a str
	fastOp op           // for decoder.scalars
	stride uintptr      // from one element to the next, if the field describes the elements of an array
	offset uintptr
	next   *decodeField // the field most likely to follow, if that is known
	plan   *decodePlan
	name   string

	embedded bool // it is behind a pointer, which is what lies at the offset
}

// noField is used for a key that names no field, and skips its value.
var noField = decodeField{
	key:  keys.NewPattern(""),
	plan: &decodePlan{decode: func(d *decoder, _ *decodePlan, _ mem.Pointer, i, depthLeft int) int { return d.skip(i, depthLeft) }},
}

func decodeStruct(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s, count := d.src, int(peek(d.src, i))-fixMap
	if uint(count) <= maxFixCount && depthLeft > 0 {
		i++
	} else if wide, next := d.open(mapFamily, i, depthLeft); next >= 0 {
		count, i = wide, next
	} else {
		return decodeTuple(d, plan, p, i, depthLeft)
	}
	for expected := plan.first; count > 0; count-- {
		if expected.fastOp != opOther {
			if expected, i, count = d.scalars(expected, p, i, count); count == 0 {
				break
			}
		}
		f := expected
		if f.key.StartsAt(s, i) && (len(f.key.Text) <= 16 || f.key.ContinuesAt(s, i)) {
			i += len(f.key.Text)
		} else if f, i = d.findField(plan, expected, i, depthLeft-1); i < 0 {
			return failed
		}
		if f.next != nil {
			expected = f.next
		}
		if i = f.plan.decode(d, f.plan, p.Add(f.offset), i, depthLeft-1); i < 0 {
			return d.errPath.Field(f.name)
		}
	}
	return i
}

var errUnknownField = errors.New("the key matches no field, and Config.DisallowUnknownFields is set")

// findField reads the key at i.
func (d *decoder) findField(plan *decodePlan, expected *decodeField, i, depthLeft int) (f *decodeField, end int) {
	if f, end = plan.guesser.Find(d.src, i); f != nil {
		return f, end
	}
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
