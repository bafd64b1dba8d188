package protomap

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/tool/schema/marks"
)

// A decoder reads one message. A value that is lost becomes null.
type decoder struct {
	*trail
	*compiler
	finite bool // NaN and the infinities are losses
}

// A run is all that a message holds for one field: the bytes of each value, without
// tag or length. That of a list of numbers may be a packed run of them.
type run struct {
	*field
	parts [][]byte
}

func (d *decoder) message(m *message, wire []byte) Value {
	if !d.enter() {
		return Value{}
	}
	defer d.leave()
	switch m.form {
	case asField:
		return d.wrapper(m, wire)
	case asTime:
		return d.time(m, wire)
	case asCanonical:
		return d.canonical(m, wire)
	}
	return d.object(m, wire)
}

// gather returns the fields that are set, in the order in which they first come.
func (d *decoder) gather(m *message, wire []byte) []run {
	var runs []run
	places := make([]int, len(m.fields)) // one more than each field's index in runs
	for len(wire) > 0 && d.err == nil {
		n, kind, part, size := consumeField(wire)
		if size < 0 {
			d.fail(damage(n, size))
			return nil
		}
		wire = wire[size:]
		f := d.byNumber(m, n)
		if !d.accepts(m, f, n, kind, part) {
			continue
		}
		places = append(places, make([]int, len(m.fields)-len(places))...) // for a new extension
		if oneof := f.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
			for i := range oneof.Fields().Len() {
				if rival := oneof.Fields().Get(i).Index(); rival != f.index && places[rival] > 0 {
					runs[places[rival]-1].parts = nil
				}
			}
		}
		if places[f.index] == 0 {
			runs = append(runs, run{field: f})
			places[f.index] = len(runs)
		}
		r := &runs[places[f.index]-1]
		if !f.isRepeated() && f.message == nil {
			r.parts = r.parts[:0] // the last counts
		}
		if f.counts(part) || f.holdsPlace() && m.form == asObject {
			r.parts = append(r.parts, part)
		}
	}
	return slices.DeleteFunc(runs, func(r run) bool { return len(r.parts) == 0 })
}

// counts reports whether a value on the wire makes the field set.
func (f *field) counts(part []byte) bool {
	if f.isRepeated() {
		return len(part) > 0 || !f.isNumeric()
	}
	return f.HasPresence() || !f.isZero(part)
}

// accepts reports whether a value on the wire belongs to f, which may be nil.
func (d *decoder) accepts(m *message, f *field, n protowire.Number, kind protowire.Type, part []byte) bool {
	switch {
	case f == nil:
		return d.lose("%s has no field %d", m.desc.Name(), n)
	case kind == f.wireType():
		return true
	case kind != protowire.BytesType || !f.IsList() || !f.isNumeric():
		return d.lose("field %d is not written as %s, the type of %s.%s", n, f.typeName(), m.desc.Name(), f.Name())
	}
	for len(part) > 0 {
		_, size := f.consumeNumber(part)
		if size < 0 {
			d.fail(damage(n, size))
			return false
		}
		part = part[size:]
	}
	return true
}

// consumeField returns a field's value without its tag and length, and the size of
// the whole, which is an error code of protowire if negative.
func consumeField(wire []byte) (n protowire.Number, kind protowire.Type, part []byte, size int) {
	n, kind, tag := protowire.ConsumeTag(wire)
	if tag >= 0 && n > protowire.MaxValidNumber {
		_, _, tag = protowire.ConsumeTag([]byte{0}) // for its code
	}
	if tag < 0 {
		return 0, 0, nil, tag
	}
	switch wire = wire[tag:]; kind {
	case protowire.BytesType:
		part, size = protowire.ConsumeBytes(wire)
	case protowire.StartGroupType:
		part, size = protowire.ConsumeGroup(n, wire)
	default:
		size = protowire.ConsumeFieldValue(n, kind, wire)
		part = wire[:max(size, 0)]
	}
	if size < 0 {
		return n, kind, nil, size
	}
	return n, kind, part, tag + size
}

func damage(n protowire.Number, code int) error {
	if n == 0 {
		return fmt.Errorf("a tag is damaged: %w", protowire.ParseError(code))
	}
	return fmt.Errorf("field %d is damaged: %w", n, protowire.ParseError(code))
}

func (d *decoder) object(m *message, wire []byte) Value {
	runs := d.gather(m, wire)
	set := make([]bool, len(m.fields))
	for _, r := range runs {
		set[r.index] = true
	}
	items := make([]Value, 0, 2*len(runs))
	add := func(f *field, value func() Value) {
		d.intoKey(f.key)
		items = append(items, Value{Kind: String, Text: f.key}, value())
		d.back()
	}
	unsetFrom := func(i int) {
		for ; i < len(set) && !set[i]; i++ {
			if f := m.fields[i]; f.Cardinality() == protoreflect.Required {
				d.loseKey(f.key, missingRequired)
			} else if f.unset != marks.Omit {
				add(f, func() Value { return d.unset(f) })
			}
		}
	}
	unsetFrom(0)
	for _, r := range runs {
		add(r.field, func() Value { return d.field(r) })
		unsetFrom(r.index + 1)
	}
	return Value{Kind: Object, Items: items}
}

func (d *decoder) wrapper(m *message, wire []byte) Value {
	switch runs := d.gather(m, wire); {
	case len(runs) == 0:
		return d.unset(m.fields[0])
	case slices.ContainsFunc(runs, func(r run) bool { return r.field == m.null }):
		return Value{}
	case len(runs) > 1:
		d.lose("%s stands for one value, and has several", m.desc.Name())
		fallthrough
	default:
		return d.field(runs[len(runs)-1])
	}
}

// unset returns the value of a field that is not set.
func (d *decoder) unset(f *field) Value {
	switch {
	case f.unset != marks.Zero:
		return Value{}
	case f.IsList():
		return Value{Kind: Array}
	case f.IsMap():
		return Value{Kind: Object}
	case f.message != nil && f.message.form == asTime:
		return timeValue(time.Time{})
	}
	return d.single(f, nil)
}

func (d *decoder) field(r run) Value {
	switch {
	case r.IsMap():
		return d.entries(r)
	case !r.IsList():
		return d.single(r.field, r.parts)
	}
	list := Value{Kind: Array, Items: make([]Value, 0, len(r.parts))}
	for _, part := range r.parts {
		for first := true; (first || len(part) > 0) && d.err == nil; first = false {
			size := len(part)
			if r.isNumeric() {
				_, size = r.consumeNumber(part)
			}
			d.intoIndex(len(list.Items))
			list.Items, part = append(list.Items, d.single(r.field, [][]byte{part[:size]})), part[size:]
			d.back()
		}
	}
	return list
}

// single returns one value of a field, which is its zero if there are no parts.
// Only a message has several, and they merge as if they were one.
func (d *decoder) single(f *field, parts [][]byte) Value {
	var part []byte
	if len(parts) == 1 {
		part = parts[0]
	} else {
		part = bytes.Join(parts, nil)
	}
	switch {
	case f.message == nil:
		return d.scalar(f, part)
	case f.marks.Has(marks.Nanos):
		return d.nanos(f.message, part)
	}
	return d.message(f.message, part)
}

func (d *decoder) entries(r run) Value {
	items := make([]Value, 0, 2*len(r.parts))
	places := make(map[string]int, len(r.parts))
	for _, entry := range r.parts {
		var halves [2][][]byte
		for _, half := range d.gather(r.message, entry) {
			halves[half.index] = half.parts
		}
		key := d.single(r.mapKey(), halves[0])
		d.intoKey(key.Text)
		value := d.single(r.mapValue(), halves[1])
		d.back()
		if i, repeated := places[key.Text]; repeated {
			items[i+1] = value
		} else {
			places[key.Text], items = len(items), append(items, key, value)
		}
	}
	return Value{Kind: Object, Items: items}
}
