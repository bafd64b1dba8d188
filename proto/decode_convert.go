package proto

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A watch tracks a field that needs work even if it is absent: one that is converted, or a
// struct by value that contains such a field. A wire value may also arrive in parts, so it
// is converted only where its message ends.
type watch struct {
	field *field
	alone message // has just that field, at offset zero
	index int     // among those of its message
}

// A seenField is what has been read of a watched field.
type seenField struct {
	seen      bool
	wireValue conversion.Slot
}

var seenFieldType = mem.TypeFor[seenField]()

func (f *field) isWatched() bool { return f.rule != nil || f.watchedWithin() != nil }

// watchedWithin returns the struct that f holds by value, if that has watched fields.
func (f *field) watchedWithin() *message {
	m := f.value.message
	if f.label == implicit && m != nil && slices.ContainsFunc(m.fields, (*field).isWatched) {
		return m
	}
	return nil
}

// watch adds the readers for a watched field.
func (m *message) watch(f *field, checkUTF8 bool) {
	w := &watch{field: f, index: len(m.watched)}
	m.class, m.watched = watchingClass, append(m.watched, w)
	f.standalone().addReaders(&w.alone.readers, checkUTF8)
	r := &reader{op: opWatched, offset: f.offset, name: f.name, watch: w}
	m.readers.add(f.number, f.value.wireType(), r)
	if f.label == repeated || f.label == mapped {
		m.readers.add(f.number, protowire.BytesType, r)
	}
}

// watching is [decoder.fields] for a message with watched fields.
func (d *decoder) watching(m *message, base mem.Pointer, i, end, depthLeft int) int {
	list, outer := d.alloc.Lists().Borrow(seenFieldType), d.seenFields
	for index := range m.watched {
		list.At(index) // makes room
	}
	seen := mem.Elements[seenField](list, len(m.watched))
	if d.seenFields = seen; d.fields(m, base, i, end, depthLeft, 0) < 0 {
		return failed
	}
	for index, w := range m.watched {
		if d.finishWatched(w.field, seen[index], base.Add(w.field.offset), end) < 0 {
			return d.errPath.Field(w.field.name)
		}
	}
	clear(seen)
	list.Return()
	d.seenFields = outer
	return end
}

// readWatched reads one occurrence of a watched field, which lies at p.
func (d *decoder) readWatched(w *watch, p mem.Pointer, at extent, depthLeft int) int {
	s := &d.seenFields[w.index]
	if rule := w.field.rule; rule != nil {
		if !s.seen {
			s.wireValue = rule.Borrow(d.alloc.Lists(), false)
		}
		p = s.wireValue.P
		defer d.alloc.Resume(d.alloc.Suspend())
	}
	s.seen = true
	return d.fields(&w.alone, p, at.tag, at.to, depthLeft, 0)
}

// finishWatched completes the field at p, where its message ends.
func (d *decoder) finishWatched(f *field, s seenField, p mem.Pointer, end int) int {
	switch {
	case f.rule == nil && s.seen:
		return end
	case f.rule == nil:
		return d.message(f.value.message, p, end, end, fault.MaxDepth, 0)
	case s.seen:
		return d.convertFromWire(f.rule, p, s.wireValue, end)
	case f.rule.Type.IsClear(p):
		return d.convertAbsent(f.rule, f.watchedWithin(), p, end)
	}
	return end // when merging, an absent field keeps its value
}

// convertAbsent converts a wire value that is zero, or the message m without fields.
func (d *decoder) convertAbsent(rule *conversion.Rule, m *message, p mem.Pointer, end int) int {
	if m != nil {
		return d.convertedMessage(rule, m, p, end, end, fault.MaxDepth)
	}
	return d.convertFromWire(rule, p, rule.Borrow(d.alloc.Lists(), false), end)
}

// convertedMessage reads src[i:end] as m, which the wire value is or points to.
func (d *decoder) convertedMessage(rule *conversion.Rule, m *message, p mem.Pointer, i, end, depthLeft int) int {
	wireValue := rule.Borrow(d.alloc.Lists(), false)
	defer d.alloc.Resume(d.alloc.Suspend())
	target := wireValue.P
	if pointsTo(rule, m) {
		target = d.alloc.Pointee(m.typ, target)
	}
	return d.convertFromWire(rule, p, wireValue, d.message(m, target, i, end, depthLeft, 0))
}

// convertFromWire sets the value at p from a wire value that was read up to end, which may be failed.
func (d *decoder) convertFromWire(rule *conversion.Rule, p mem.Pointer, wireValue conversion.Slot, end int) int {
	if end < 0 {
		return failed
	}
	if instead, ok := d.mayRun(end); !ok {
		return instead
	}
	if err := rule.From(p, wireValue.P); err != nil {
		return d.errPath.Fail((*ConversionError)(err), &err.Path)
	}
	rule.Return(wireValue)
	return end
}

// converted reads a value that starts at src[i], after a tag that starts at start.
func (d *decoder) converted(r *reader, p mem.Pointer, start, i, end, depthLeft int) int {
	wireValue := r.value.rule.Borrow(d.alloc.Lists(), false)
	defer d.alloc.Resume(d.alloc.Suspend())
	return d.convertFromWire(r.value.rule, p, wireValue, d.field(r.inner, wireValue.P, uint64(r.value.wireType()), start, i, end, depthLeft))
}

// packedConverted reads numbers into the elements of a list from index on.
func (d *decoder) packedConverted(r *reader, list *mem.Slice, index, i, end int) int {
	for ; i < end; index++ {
		if i = d.converted(r, list.Elems(r.typ).Index(index, r.typ.Size), i, i, end, 0); i < 0 {
			return d.errPath.Index(index)
		}
	}
	return end
}
