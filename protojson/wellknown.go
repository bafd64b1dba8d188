package protojson

import (
	"math"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// A form is what a message is in JSON.
type form uint8

const (
	objectForm form = iota
	emptyForm       // likewise, but in an Any it is read under the key "value", as the next ones are
	timestampForm
	durationForm
	wrapperForm // the value of its one field: also Struct and ListValue
	valueForm
	fieldMaskForm
	anyForm
	foreignForm // only protobuf-go knows its layout
)

const valueName, nullValueName = "google.protobuf.Value", "google.protobuf.NullValue"

// wellKnown has the form of each well-known type, and the fields that this package expects of it.
var wellKnown = map[protoreflect.Name]struct {
	form  form
	label protomodel.Label
	kinds []kind // by number
}{
	"Empty":       {emptyForm, protomodel.Implicit, nil},
	"Timestamp":   {timestampForm, protomodel.Implicit, []kind{int64Kind, int32Kind}},
	"Duration":    {durationForm, protomodel.Implicit, []kind{int64Kind, int32Kind}},
	"BoolValue":   {wrapperForm, protomodel.Implicit, []kind{boolKind}},
	"Int32Value":  {wrapperForm, protomodel.Implicit, []kind{int32Kind}},
	"Int64Value":  {wrapperForm, protomodel.Implicit, []kind{int64Kind}},
	"UInt32Value": {wrapperForm, protomodel.Implicit, []kind{uint32Kind}},
	"UInt64Value": {wrapperForm, protomodel.Implicit, []kind{uint64Kind}},
	"FloatValue":  {wrapperForm, protomodel.Implicit, []kind{floatKind}},
	"DoubleValue": {wrapperForm, protomodel.Implicit, []kind{doubleKind}},
	"StringValue": {wrapperForm, protomodel.Implicit, []kind{stringKind}},
	"BytesValue":  {wrapperForm, protomodel.Implicit, []kind{bytesKind}},
	"Struct":      {wrapperForm, protomodel.Mapped, []kind{messageKind}},
	"ListValue":   {wrapperForm, protomodel.Repeated, []kind{messageKind}},
	"Value":       {valueForm, protomodel.Boxed, []kind{enumKind, doubleKind, stringKind, boolKind, messageKind, messageKind}},
	"FieldMask":   {fieldMaskForm, protomodel.Repeated, []kind{stringKind}},
	"Any":         {anyForm, protomodel.Implicit, []kind{stringKind, bytesKind}},
}

// The fields of a Value.
const nullMember, numberMember, stringMember, boolMember, structMember, listMember = 0, 1, 2, 3, 4, 5

// formOf goes by the name, as protobuf-go does, so that a copy of a well-known type counts too.
func formOf(m *message) form {
	name := m.layout.Descriptor.FullName()
	known, ok := wellKnown[name.Name()]
	if !ok || name.Parent() != "google.protobuf" {
		return objectForm
	}
	if !slices.EqualFunc(m.fields, known.kinds, func(f field, k kind) bool {
		return f.value.kind == k && f.label == known.label && int(f.Descriptor.Number()) == f.Descriptor.Index()+1 && f.List == nil
	}) {
		return foreignForm
	}
	return known.form
}

// part returns the address of a field of the message at p, by its index.
func part[T any](m *message, p mem.Pointer, index int) *T {
	return mem.As[T](p.Add(m.fields[index].offset))
}

func (e *encoder) wellKnown(m *message, p mem.Pointer, n int) int {
	switch m.form {
	case timestampForm:
		return e.timestamp(*part[int64](m, p, 0), *part[int32](m, p, 1), n)
	case durationForm:
		return e.duration(*part[int64](m, p, 0), *part[int32](m, p, 1), n)
	case valueForm:
		return e.anyValue(m, p, n)
	case fieldMaskForm:
		return e.fieldMask(*part[[]string](m, p, 0), n)
	case anyForm:
		return e.any(m, p, n)
	default:
		return e.field(&m.fields[0], p.Add(m.fields[0].offset), n)
	}
}

func (d *decoder) wellKnown(m *message, p mem.Pointer, i, depthLeft int) int {
	switch m.form {
	case timestampForm:
		return d.timestamp(part[int64](m, p, 0), part[int32](m, p, 1), i)
	case durationForm:
		return d.duration(part[int64](m, p, 0), part[int32](m, p, 1), i)
	case valueForm: // a Struct or a ListValue within it is not a level of its own
		return readField(d, &m.fields[memberFor(jsonwire.Peek(d.src, i))], p, i, depthLeft+1)
	case fieldMaskForm:
		return d.fieldMask(part[[]string](m, p, 0), i)
	case anyForm:
		return d.any(m, p, i, depthLeft)
	default:
		return readField(d, &m.fields[0], p, i, depthLeft)
	}
}

// anyValue writes a Value. One that is not set or not finite has no JSON.
func (e *encoder) anyValue(m *message, p mem.Pointer, n int) int {
	for i := range m.fields {
		f := &m.fields[i]
		held := f.find(p.Add(f.offset))
		if held.IsNil() {
			continue
		}
		if i == numberMember && !(math.Abs(*mem.As[float64](held)) <= math.MaxFloat64) {
			break
		}
		return e.value(&f.value, held, n)
	}
	return failed
}

// memberFor returns the field of a Value for JSON that starts with c.
func memberFor(c byte) int {
	switch c {
	case 'n':
		return nullMember
	case '"':
		return stringMember
	case 't', 'f':
		return boolMember
	case '{':
		return structMember
	case '[':
		return listMember
	}
	return numberMember
}
