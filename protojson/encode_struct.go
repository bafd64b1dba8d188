package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// object writes the message at base by its fields.
func (e *encoder) object(m *message, base mem.Pointer, start int) int {
	n, style := start, 0
	if e.options.UseProtoNames {
		style = 1
	}
	for i := range m.fields {
		f := &m.fields[i]
		p := base.Add(f.offset)
		if !f.mayBeSet(base) {
			p = mem.Pointer{}
		} else if f.label >= protomodel.Boxed {
			p = f.find(p)
		}
		key := &f.keys[style]
		if p.IsNil() {
			if e.options.EmitUnpopulated || e.options.EmitDefaultValues {
				n = e.unpopulated(f, key, base, n)
			}
			continue
		}

		e.Out.Reserve(n, len(key.Text)+mem.Slack) // as prepared, which does not inline
		if key.PutHead(e.Out.At(n)); len(key.Text) > keys.HeadSize {
			copy(e.Out.B[n:], key.Text)
		}
		if n += len(key.Text); f.label <= protomodel.Boxed {
			n = e.value(&f.value, p, n)
		} else {
			n = e.field(f, p, n)
		}
		if n < 0 {
			return e.ErrPath.Field(string(f.Descriptor.Name()))
		}
	}
	if m.required != nil && m.lacksRequired(base) {
		e.partial = true
	}
	return e.enclose(start, n, '{', '}')
}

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
func (e *encoder) unpopulated(f *field, key *keys.Encoded, base mem.Pointer, n int) int {
	switch {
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

func (e *encoder) list(f *field, s *mem.Slice, start int) int {
	n, first := start, s.Elems(f.element)
	for i := range s.Len {
		e.Out.Reserve(n, 1+mem.Slack)
		if n = e.value(&f.value, first.Index(i, f.element.Size), e.put(n, ',')); n < 0 {
			return e.ErrPath.Index(i)
		}
	}
	return e.enclose(start, n, '[', ']')
}

// entries writes the map at p in the order of its keys.
func (e *encoder) entries(f *field, p mem.Pointer, start int) int {
	names, elems := e.Lists.Borrow(f.pairs.Key), e.Lists.Borrow(f.pairs.Elem)
	n, count := start, f.pairs.Extract(p, names, elems)
	order := e.Orders.Push(f.pairs.Key, names, count)
	for i := range count {
		index := e.Orders.Index(order, i)
		e.Out.Reserve(n, 2+mem.Slack)
		if n = e.mapKey(&f.mapKey, names.At(index), e.put(n, ',')); n >= 0 {
			e.Out.Reserve(n, 1+mem.Slack)
			n = e.value(&f.value, elems.At(index), e.put(n, ':'))
		}
		if n < 0 {
			return e.ErrPath.Key(f.pairs.Key.Value(names.At(index)))
		}
	}
	e.Orders.Pop(order)
	names.Drop(count)
	elems.Drop(count)
	return e.enclose(start, n, '{', '}')
}

// mapKey writes a value in quotes, if its kind has none.
func (e *encoder) mapKey(v *value, p mem.Pointer, n int) int {
	if v.kind == stringKind || v.kind == int64Kind || v.kind == uint64Kind {
		return e.value(v, p, n)
	}
	return e.put(e.value(v, p, e.put(n, '"')), '"')
}
