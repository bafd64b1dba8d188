package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// object is the hot loop. It writes the message at base by its fields.
func (e *encoder) object(m *message, base mem.Pointer, start int) int {
	n := start
	for f := m.first; f != &noField; f = f.next {
		if f.mayBeSet(base) {
			if n = f.write(e, f, base, n); n < 0 {
				return e.ErrPath.Field(string(f.Descriptor.Name()))
			}
		} else if e.emitsUnset {
			n = e.unpopulated(f, base, n)
		}
	}
	if m.required != nil && m.lacksRequired(base) {
		e.partial = true
	}
	return e.enclose(start, n, '{', '}')
}

// A writeFunc writes a comma, the key and the value of a field of the message at base, which may be set.
type writeFunc func(e *encoder, f *field, base mem.Pointer, n int) int

// writer returns writeField, or a function that does the same for this field in fewer steps.
func (f *field) writer() writeFunc {
	switch {
	case f.label >= protomodel.Boxed || max(len(f.keys[0].Text), len(f.keys[1].Text)) > keys.HeadSize:
		return writeField
	case f.value.kind == stringKind:
		return writeString
	}
	return writeSingle
}

func writeField(e *encoder, f *field, base mem.Pointer, n int) int {
	if p := f.find(base.Add(f.offset)); !p.IsNil() {
		return e.field(f, p, e.prepared(n, e.keyOf(f)))
	}
	if e.emitsUnset {
		return e.unpopulated(f, base, n)
	}
	return n
}

func writeSingle(e *encoder, f *field, base mem.Pointer, n int) int {
	key := e.keyOf(f)
	e.Out.Reserve(n, keys.HeadSize+mem.Slack)
	key.PutHead(e.Out.At(n))
	return e.value(&f.value, base.Add(f.offset), n+len(key.Text))
}

func writeString(e *encoder, f *field, base mem.Pointer, n int) int {
	p, key := base.Add(f.offset), e.keyOf(f)
	if f.value.pointer {
		p = p.Deref(f.value.typ)
	}
	e.Out.Reserve(n, keys.HeadSize)
	key.PutHead(e.Out.At(n))
	return e.string(*mem.As[string](p), n+len(key.Text))
}

func (e *encoder) keyOf(f *field) *keys.Encoded { return &f.keys[e.keyStyle&1] }

// field writes the value, the slice or the map at p.
func (e *encoder) field(f *field, p mem.Pointer, n int) int {
	switch f.label {
	case protomodel.Repeated:
		return e.list(f, mem.As[mem.Slice](p), n)
	case protomodel.Mapped:
		return e.entries(f, p, n)
	default:
		return e.value(&f.value, p, n)
	}
}

// find returns the address of the value, the slice or the map of a field that may be set, or
// nil if it is not. Its holder is at p.
func (f *field) find(p mem.Pointer) mem.Pointer {
	switch {
	case f.label == protomodel.Boxed:
		if holder := mem.As[mem.Interface](p); holder.Type == f.Variant {
			return holder.DataWord().Deref(f.Box)
		}
	case f.label == protomodel.Mapped:
		if mem.MapLen(f.Holder, p) > 0 {
			return p
		}
	case f.List == nil:
		return p
	case mem.As[mem.Slice](p.Deref(f.List)).Len > 0:
		return p.Deref(f.List)
	}
	return mem.Pointer{}
}

// unpopulated writes a field that is not set, if the options ask for that one.
func (e *encoder) unpopulated(f *field, base mem.Pointer, n int) int {
	switch key := e.keyOf(f); {
	case f.label == protomodel.Implicit:
		return e.value(&f.value, base.Add(f.offset), e.prepared(n, key))
	case f.label == protomodel.Repeated:
		return e.write(e.prepared(n, key), "[]")
	case f.label == protomodel.Mapped:
		return e.write(e.prepared(n, key), "{}")
	case e.options.EmitUnpopulated && f.Descriptor.ContainingOneof() == nil:
		return e.write(e.prepared(n, key), "null")
	}
	return n
}
