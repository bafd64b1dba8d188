package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// A bitmap tells which fields and oneofs an object has had.
type bitmap []uint64

// add reports whether the bit is new.
func (b bitmap) add(bit int) bool {
	word, mask := &b[bit>>6], uint64(1)<<(bit&63)
	before := *word
	*word |= mask
	return before&mask == 0
}

// object reads the message at base by its fields. In an Any it also has the key @type.
func (d *decoder) object(m *message, base mem.Pointer, i, depthLeft int, inAny bool) int {
	var few [4]uint64
	s, seen, expected := d.src, bitmap(few[:]), &noField
	if m.seenBits > 64*len(few) {
		seen = make(bitmap, (m.seenBits+63)/64)
	}
	if len(m.fields) > 0 {
		expected = &m.fields[0]
	}
	var extensions seenExtensions

	i = jsonwire.SkipSpace(s, jsonwire.Expect('{', s, i))
	for more := jsonwire.Peek(s, i) != '}'; more; {
		if i < 0 {
			return failed
		}
		f, at := expected, i+len(expected.pattern.Text)
		if !f.pattern.StartsAt(s, i) || len(f.pattern.Text) > 16 && !f.pattern.ContinuesAt(s, i) {
			if f, at = m.guesser.Find(s, i); f == nil {
				f, at = d.otherKey(m, base, i, depthLeft, inAny, &extensions)
			}
		}
		switch i = jsonwire.SkipSpace(s, at); {
		case f == nil: // its value has been read too
		case !seen.add(f.bit):
			return failed
		case jsonwire.Peek(s, i) == 'n' && !f.takesNull:
			i = jsonwire.ExpectWord(s, i, "null")
		case f.label == protomodel.Implicit && f.value.kind < enumKind:
			i, expected = d.value(&f.value, base.Add(f.offset), i, depthLeft), f.next
		case f.oneofBit != 0 && !seen.add(f.oneofBit):
			return failed
		default:
			i, expected = d.field(f, base, i, depthLeft), f.next
		}
		i = jsonwire.SkipSpace(s, i)
		if more = jsonwire.Peek(s, i) == ','; more {
			i = jsonwire.SkipSpace(s, i+1)
		}
	}
	if m.required != nil && m.lacksRequired(base) {
		d.partial = true
	}
	return jsonwire.Expect('}', s, i)
}

// otherKey reads a key that no pattern matches. If that names no field of m, it reads the value too.
func (d *decoder) otherKey(m *message, base mem.Pointer, start, depthLeft int, inAny bool, extensions *seenExtensions) (f *field, end int) {
	name, i := d.key(start)
	switch {
	case i < 0:
		return nil, failed
	case inAny && name == typeKey:
		return nil, d.skip(i, 0)
	case isExtensionName(name) && m.form != emptyForm:
		return nil, d.extension(m, base, name, start, i, depthLeft, extensions)
	}
	if f = m.fieldNamed(name); f == nil {
		return nil, d.unknown(i, depthLeft)
	}
	return f, i
}

// field reads the value of a field of the message at base.
func (d *decoder) field(f *field, base mem.Pointer, i, depthLeft int) int {
	holder := base.Add(f.offset)
	p := holder
	switch f.label {
	case protomodel.Repeated:
		return d.list(f, p, i, depthLeft)
	case protomodel.Mapped:
		return d.entries(f, p, i, depthLeft)
	case protomodel.Boxed:
		p = d.alloc.New(f.Box)
		*mem.As[mem.Interface](holder) = mem.InterfaceOf(f.Variant, p)
	default:
	}
	switch i = d.value(&f.value, p, i, depthLeft); {
	case !d.kept():
		f.Holder.Clear(holder)
	case f.Presence.Mask != 0:
		f.Presence.Set(base)
	case f.label == protomodel.Implicit && f.value.kind == bytesKind && !f.mayBeSet(base):
		*mem.As[[]byte](p) = nil
	}
	return i
}

// kept reports whether the value that was just read counts. Whoever reads an enum must ask.
func (d *decoder) kept() bool {
	dropped := d.dropped
	d.dropped = false
	return !dropped
}
