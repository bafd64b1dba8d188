package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// A readFunc reads the value of a field of the message at base.
type readFunc func(d *decoder, f *field, base mem.Pointer, i, depthLeft int) int

// reader returns readField, or a function that does the same for this field in fewer steps.
func (f *field) reader() readFunc {
	switch kind := f.value.kind; {
	case f.label == protomodel.Repeated:
		return readList
	case f.label == protomodel.Boxed && kind == stringKind:
		return readBoxedString
	case f.label == protomodel.Optional && kind == stringKind:
		return readOptionalString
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

func readOptionalString(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	p := d.alloc.New(f.value.typ)
	base.Add(f.offset).SetPointer(p)
	return d.keepString(mem.As[string](p), i)
}

func readBoxedString(d *decoder, f *field, base mem.Pointer, i, _ int) int {
	p := d.alloc.New(f.Box)
	*mem.As[mem.Interface](base.Add(f.offset)) = mem.InterfaceOf(f.Variant, p)
	return d.keepString(mem.As[string](p), i)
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
