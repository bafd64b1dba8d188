package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// An objectState is what is known of an object that is being read.
type objectState struct {
	seen       uint64   // a bit for each field and oneof that it has had
	seenMore   []uint64 // the bits from 64 on
	extensions seenExtensions
	inAny      bool // it has the key @type too
}

// see reports whether a bit is new.
func (o *objectState) see(m *message, bit int) bool {
	word, mask := &o.seen, uint64(1)<<(bit&63)
	if bit >= 64 {
		if o.seenMore == nil {
			o.seenMore = make([]uint64, m.seenBits/64)
		}
		word = &o.seenMore[bit/64-1]
	}
	before := *word
	*word |= mask
	return before&mask == 0
}

// object is the hot loop. It reads the message at base by its fields, and expects each key
// to be that of the field after the last.
func (d *decoder) object(m *message, base mem.Pointer, i, depthLeft int, inAny bool) int {
	if jsonwire.Peek(d.src, i) != '{' {
		return failed
	}
	o := objectState{inAny: inAny}
	for f, opening := m.first, i; ; f = f.next {
		s, at := d.src, 0
		if i++; f.pattern.StartsAt(s, i) && (len(f.pattern.Text) <= 16 || f.pattern.ContinuesAt(s, i)) {
			at = i + len(f.pattern.Text)
		} else if f, at = d.guess(m, f, i); f == nil {
			f = &noField
		}
		c := jsonwire.Peek(s, at)
		if c == ' ' {
			at++
			c = jsonwire.Peek(s, at)
		}

		if f.read == nil || o.seen&f.seenMask != 0 || c <= ' ' || c == 'n' {
			if end := jsonwire.SkipSpace(s, i); i == opening+1 && jsonwire.Peek(s, end) == '}' {
				i = end
				break
			}
			i = d.member(m, base, i, depthLeft, &o)
		} else {
			o.seen |= f.seenMask
			i = f.read(d, f, base, at, depthLeft)
		}
		if jsonwire.Peek(d.src, i) != ',' {
			if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) != ',' {
				break
			}
		}
	}
	if m.required != nil && m.lacksRequired(base) {
		d.partial = true
	}
	return jsonwire.Expect('}', d.src, i)
}

// guess finds a key that is not where it was expected. It may fail to.
func (d *decoder) guess(m *message, expected *field, i int) (f *field, end int) {
	s := d.src
	i = jsonwire.SkipSpace(s, i)
	if f, end = m.keys.Find(s, i); f == nil && expected.pattern.NearEnd(s, i) {
		return expected, i + len(expected.pattern.Text)
	}
	return f, end
}

// member reads any key and its value.
func (d *decoder) member(m *message, base mem.Pointer, start, depthLeft int, o *objectState) int {
	start = jsonwire.SkipSpace(d.src, start)
	name, i := d.key(start)
	switch {
	case i < 0:
		return failed
	case o.inAny && name == typeKey:
		return d.skip(i, 0)
	case isExtensionName(name) && m.form != emptyForm:
		return d.extension(m, base, name, start, i, depthLeft, &o.extensions)
	}
	switch f := m.fieldNamed(name); {
	case f == nil:
		return d.unknown(i, depthLeft)
	case !o.see(m, f.bit):
		return failed
	case jsonwire.Peek(d.src, i) == 'n' && !f.takesNull:
		return jsonwire.ExpectWord(d.src, i, "null")
	case f.oneofBit != 0 && !o.see(m, f.oneofBit):
		return failed
	default:
		return readField(d, f, base, i, depthLeft)
	}
}

// A readFunc reads the value of a field of the message at base.
type readFunc func(d *decoder, f *field, base mem.Pointer, i, depthLeft int) int

// reader returns readField, or a function that does the same for this field in fewer steps.
func (f *field) reader() readFunc {
	switch kind := f.value.kind; {
	case f.label == protomodel.Repeated:
		return readList
	case f.label == protomodel.Optional && kind == messageKind:
		return readMessage
	case f.label == protomodel.Flagged && kind == stringKind:
		return readHeldString
	case f.label == protomodel.Optional && (kind.isInteger() || kind.isFloat()):
		return readOptionalNumber
	case f.label != protomodel.Implicit && f.label != protomodel.Flagged:
	case kind == stringKind:
		return readString
	case kind.isInteger():
		return readInteger
	case kind.isFloat():
		return readFloat
	case kind < enumKind:
		return readInPlace
	}
	return readField
}

func readField(d *decoder, f *field, base mem.Pointer, i, depthLeft int) int {
	holder := base.Add(f.offset)
	p := holder
	switch f.label {
	case protomodel.Repeated:
		return readList(d, f, base, i, depthLeft)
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
	case f.label == protomodel.Implicit && f.value.kind == bytesKind && !f.mayBeSet(base):
		*mem.As[[]byte](p) = nil
	default:
		f.setPresence(base)
	}
	return i
}

func (f *field) setPresence(base mem.Pointer) {
	if f.presence.Mask != 0 {
		f.presence.Set(base)
	}
}

func readInPlace(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	f.setPresence(base)
	return d.value(&f.value, base.Add(f.offset), i, 0)
}

func readInteger(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	f.setPresence(base)
	return d.integer(f.value.kind, base.Add(f.offset), i)
}

func readFloat(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	f.setPresence(base)
	return d.float(f.value.kind, base.Add(f.offset), i)
}

func readOptionalNumber(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	p := d.alloc.TryAllocScalar(int(f.value.typ.Size))
	if p.IsNil() {
		return readField(d, f, base, i, 0)
	}
	base.Add(f.offset).SetPointer(p)
	if f.value.kind.isFloat() {
		return d.float(f.value.kind, p, i)
	}
	return d.integer(f.value.kind, p, i)
}

func readString(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	return d.keepString(mem.As[string](base.Add(f.offset)), i)
}

// readHeldString is for a string of the opaque API, whose pointer the user never sees.
func readHeldString(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	var s string
	i = d.keepString(&s, i)
	base.Add(f.offset).SetPointer(d.alloc.Header(s))
	f.presence.Set(base)
	return i
}

func readMessage(d *decoder, f *field, base mem.Pointer, i, depthLeft int) int {
	p := d.alloc.New(f.value.typ)
	base.Add(f.offset).SetPointer(p)
	return d.message(f.value.message, p, i, depthLeft)
}

// kept reports whether the value that was just read counts. Whoever reads an enum must ask.
func (d *decoder) kept() bool {
	dropped := d.dropped
	d.dropped = false
	return !dropped
}
