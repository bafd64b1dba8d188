package protomap

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

// A decoder reads one message into a Writer. A value that is lost becomes null. Under
// ProtoJSON it writes what protojson would, which can only work on a whole tree.
type decoder struct {
	*pathTracker
	*compiler
	wire   []byte
	out    Writer
	toJSON bool // what JSON cannot say is a loss

	frames []*frame
	depth  int           // how many of the frames are open
	space  numtext.Space // holds the text of the latest number
	json   Builder       // holds the latest value of a field that is marked as JSON
}

func (d *decoder) message(m *message, parts []span) {
	if !d.enter() {
		return
	}
	defer d.leave()
	fr := d.collectFields(m, parts)
	defer d.release()
	switch m.form {
	case asObject:
		d.object(m, fr, "")
	case asField:
		d.wrapper(m, fr)
	case asTime:
		d.time(fr)
	case asDuration:
		d.duration(fr)
	case asFieldMask:
		d.fieldMask(fr)
	case asAny:
		d.any(fr)
	}
}

// lost reports a loss, and writes null.
func (d *decoder) lost(reason string) {
	d.lose("%s", reason)
	d.out.Scalar(Value{})
}

// object starts with the type, if the message is held by an Any that names one.
func (d *decoder) object(m *message, fr *frame, typeURL string) {
	fields := m.fields[:len(fr.runs)] // a message within may add extensions
	count := len(fr.set) + min(len(typeURL), 1)
	for _, f := range fields {
		if !fr.has(f) && d.writesUnset(f) {
			count++
		}
	}
	if d.out.Open(Object, count); typeURL != "" {
		d.out.Key(Value{String, typeKey})
		d.out.Scalar(Value{String, typeURL})
	}
	if d.ProtoJSON {
		slices.SortFunc(fr.set, canonicalOrder)
	}
	d.unsetMembers(fr, fields)
	for _, f := range fr.set {
		d.intoMember(f)
		d.field(f, &fr.runs[f.index])
		d.back()
		d.unsetMembers(fr, fields[f.index+1:])
	}
	d.out.Close(Object)
}

// canonicalOrder has fields as they are declared, and then extensions by name.
func canonicalOrder(a, b *field) int {
	if a.IsExtension() && b.IsExtension() {
		return cmp.Compare(a.FullName(), b.FullName())
	}
	return cmp.Compare(a.index, b.index)
}

func (d *decoder) writesUnset(f *field) bool {
	return f.unset != marks.Omit && !d.ProtoJSON && f.Cardinality() != protoreflect.Required
}

func (d *decoder) intoMember(f *field) {
	d.intoKey(f.key)
	d.out.Key(Value{String, f.key})
}

// unsetMembers writes the fields before the first that is set.
func (d *decoder) unsetMembers(fr *frame, fields []*field) {
	for _, f := range fields {
		switch {
		case fr.has(f):
			return
		case d.writesUnset(f):
			d.intoMember(f)
			d.unset(f)
			d.back()
		case f.Cardinality() == protoreflect.Required:
			d.loseKey(f.key, missingRequired)
		}
	}
}

func (d *decoder) wrapper(m *message, fr *frame) {
	if len(fr.set) > 1 {
		d.lose("%s stands for one value, and has several", m.desc.Name())
	}
	switch {
	case len(fr.set) == 0 && d.ProtoJSON && m.desc.FullName() == openValueName:
		d.lost("a Value that has no JSON form")
	case len(fr.set) == 0:
		d.unset(m.fields[0])
	case m.null != nil && fr.has(m.null):
		d.bits(m.null, d.bytes(fr.runs[m.null.index].parts[0])) // only to report a loss
		d.out.Scalar(Value{})
	default:
		f := fr.set[len(fr.set)-1]
		d.field(f, &fr.runs[f.index])
	}
}

// unset writes the value of a field that is not set.
func (d *decoder) unset(f *field) {
	switch {
	case f.unset != marks.Zero:
		d.out.Scalar(Value{})
	case f.isRepeated():
		d.field(f, &run{})
	case f.message != nil && f.message.form == asTime:
		d.out.Scalar(timeValue(time.Time{}))
	default:
		d.single(f, nil)
	}
}

func (d *decoder) field(f *field, r *run) {
	switch {
	case f.IsMap():
		d.entries(f, r.parts)
	case f.IsList():
		d.list(f, r)
	default:
		d.single(f, r.parts)
	}
}

func (d *decoder) list(f *field, r *run) {
	d.out.Open(Array, r.count)
	index, numeric := 0, f.isNumeric()
	for i := 0; i < len(r.parts) && d.err == nil; i++ {
		if !numeric {
			d.intoIndex(i)
			d.single(f, r.parts[i:i+1])
			d.back()
			continue
		}
		for packed := d.bytes(r.parts[i]); len(packed) > 0 && d.err == nil; index++ {
			_, size := f.consumeNumber(packed)
			d.intoIndex(index)
			d.out.Scalar(d.scalar(f, packed[:size]))
			d.back()
			packed = packed[size:]
		}
	}
	d.out.Close(Array)
}

// single writes one value of a field, which is its zero if there are no parts. Only a
// message has several.
func (d *decoder) single(f *field, parts []span) {
	switch {
	case f.marks.Has(marks.Nanos):
		d.nanos(f.message, parts)
	case f.message != nil:
		d.message(f.message, parts)
	case f.marks.Has(marks.JSON):
		d.jsonText(d.only(parts))
	default:
		d.out.Scalar(d.scalar(f, d.only(parts)))
	}
}

// only returns the bytes of a field that has one scalar value.
func (d *decoder) only(parts []span) []byte {
	if len(parts) == 0 {
		return nil
	}
	return d.bytes(parts[0])
}
