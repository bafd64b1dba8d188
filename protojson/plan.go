package protojson

import (
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A message is the plan for one Go type, in both directions and under all options.
type message struct {
	form     form
	fields   []field // in the order of the descriptor, which is that of the text
	required []*field
	first    *field // or noField
	keys     keys.Quoted[field]
	kernel   *simd.Member // nil unless the kernel reads it
	seenBits int          // alwaysSeen, and one for each field and each oneof

	typ     *mem.Type
	layout  *protomodel.Message // may be nil if the form is foreign
	zero    mem.Pointer         // what is written for a nil message
	density mem.Density
}

// A field is a field of a message.
type field struct {
	// The field is absent if no bit of testMask is set in the eight bytes at testOffset.
	testOffset uintptr
	testMask   uint64

	label  protomodel.Label
	offset uintptr
	value  value
	write  writeFunc
	keys   [2]keys.Encoded // `,"userId":` and `,"user_id":`

	pattern       keys.Pattern // `"userId":`
	next          *field       // noField after the last
	read          readFunc
	seenMask      uint64 // the next two as bits
	bit, oneofBit int    // among the seenBits; the second is zero outside a oneof
	presence      mem.Bit
	takesNull     bool // null is a value of its type, and does not mean that it is absent

	element *mem.Type // of a list
	pairs   *mem.Map
	mapKey  value
	*protomodel.Field
}

// A value is a single scalar or message.
type value struct {
	kind    kind
	pointer bool // it is behind one
	typ     *mem.Type
	message *message
	enum    *enum
}

// A kind is a Protobuf type as far as JSON tells them apart.
type kind uint8

const (
	stringKind kind = iota
	messageKind
	int32Kind
	int64Kind
	uint32Kind
	uint64Kind
	boolKind
	doubleKind
	floatKind
	enumKind
	bytesKind
)

func (k kind) isInteger() bool { return int32Kind <= k && k <= uint64Kind }

func (k kind) isFloat() bool { return k == doubleKind || k == floatKind }

var kinds = map[reflect.Kind]kind{
	reflect.String: stringKind, reflect.Struct: messageKind, reflect.Slice: bytesKind, reflect.Bool: boolKind,
	reflect.Int32: int32Kind, reflect.Int64: int64Kind, reflect.Uint32: uint32Kind, reflect.Uint64: uint64Kind,
	reflect.Float64: doubleKind, reflect.Float32: floatKind,
}

var (
	roots typeinfo.Cache[message]

	// These are guarded by the lock of roots.Compile.
	messages = map[reflect.Type]*message{}
	enums    = map[protoreflect.EnumDescriptor]*enum{}
)

// planOf returns the plan for what m points to.
func planOf(m proto.Message) *message {
	if plan := roots.Load(mem.Unpack(m).Type); plan != nil { // this inlines, and Root does not
		return plan
	}
	return roots.Root(m, func(t reflect.Type) *message {
		if t.Kind() != reflect.Pointer {
			return &message{form: foreignForm}
		}
		return compile(t.Elem())
	})
}

// compile returns the plan for a struct. Within a recursive type, that is not yet complete.
func compile(t reflect.Type) *message {
	if m := messages[t]; m != nil {
		return m
	}
	m := &message{form: foreignForm, typ: mem.TypeOf(t), layout: protomodel.Of(t)}
	if messages[t] = m; m.layout == nil || slices.ContainsFunc(m.layout.Fields, holdsOtherStruct) {
		return m
	}
	count := len(m.layout.Fields)
	m.fields, m.seenBits, m.zero = make([]field, count), 1+count+m.layout.Descriptor.Oneofs().Len(), m.typ.New()
	for i, laid := range m.layout.Fields {
		f := &m.fields[i]
		if f.compile(m, laid); i+1 < count {
			f.next = &m.fields[i+1]
		}
		if laid.Descriptor.Cardinality() == protoreflect.Required {
			m.required = append(m.required, f)
		}
	}
	if m.first = &noField; count > 0 {
		m.first = &m.fields[0]
	}
	m.form = formOf(m)
	if m.compileKeys(); simd.HasJSONKernels() {
		m.useKernel()
	}
	return m
}

// holdsOtherStruct is true of a field whose type lacks the methods of a message, as those of
// Kubernetes do. Protobuf-go takes such a value only within another.
func holdsOtherStruct(f *protomodel.Field) bool {
	if f.Value.Descriptor.Message() == nil {
		return false
	}
	_, err := asMessage(reflect.New(f.Value.Type.Reflect).Interface())
	return err != nil
}

// noField is expected where no field is. Its pattern matches nothing.
var noField field

func init() {
	noField.pattern, noField.next, noField.seenMask = keys.NewPattern(""), &noField, alwaysSeen
}

func (f *field) compile(m *message, laid *protomodel.Field) {
	fd := laid.Descriptor
	*f = field{Field: laid, label: laid.Label, offset: laid.Offset, value: compileValue(laid.Value), presence: laid.Presence, next: &noField, bit: 1 + fd.Index()}
	f.takesNull = fd.Message() != nil && fd.Message().FullName() == valueName || fd.Enum() != nil && fd.Enum().FullName() == nullValueName

	tested, size := laid.Offset, mem.WordSize
	switch f.label {
	case protomodel.Implicit:
		if size = f.value.typ.Size; f.value.kind == stringKind || f.value.kind == bytesKind {
			tested, size = tested+mem.LenOffset, mem.WordSize
		}
	case protomodel.Flagged:
		tested = laid.Presence.Offset
	case protomodel.Boxed:
		f.oneofBit = 1 + len(m.fields) + fd.ContainingOneof().Index()
	case protomodel.Repeated:
		list := laid.List
		if list == nil {
			list, tested = laid.Holder, tested+mem.LenOffset
		}
		f.element = mem.TypeOf(list.Reflect.Elem())
	case protomodel.Mapped:
		f.pairs, f.mapKey = mem.MapOf(laid.Holder.Reflect), compileValue(laid.Key)
	case protomodel.Optional:
	}
	if f.testMask = ^uint64(0) >> (64 - 8*size); f.label == protomodel.Flagged {
		f.testMask = uint64(laid.Presence.Mask)
	}
	f.testOffset = min(tested, m.typ.Size-8) // the eight bytes must lie within the message
	f.testMask <<= 8 * (tested - f.testOffset)

	if f.read, f.seenMask = f.reader(), alwaysSeen; f.bit < 64 && f.oneofBit < 64 {
		f.seenMask = (1<<f.bit | 1<<f.oneofBit) &^ alwaysSeen
	}
}

// mayBeSet is exact unless the field is in a oneof, is a map, or points to a list.
func (f *field) mayBeSet(base mem.Pointer) bool {
	return mem.Load64(mem.StringAt(base.Add(f.testOffset), 8), 0)&f.testMask != 0
}

func (m *message) lacksRequired(p mem.Pointer) bool {
	for _, f := range m.required {
		if !f.mayBeSet(p) {
			return true
		}
	}
	return false
}

func compileValue(laid protomodel.Value) value {
	v := value{kind: kinds[laid.Type.Reflect.Kind()], pointer: laid.Pointer, typ: laid.Type}
	if ed := laid.Descriptor.Enum(); ed != nil {
		v.kind, v.enum = enumKind, compileEnum(ed)
	} else if v.kind == messageKind {
		v.message = compile(laid.Type.Reflect)
	}
	return v
}

// compileKeys prepares both names of each field. Those in JSON are guessed first.
func (m *message) compileKeys() {
	m.keys = keys.NewQuoted[field](2 * len(m.fields))
	for style := range 2 {
		for i := range m.fields {
			f := &m.fields[i]
			name := [...]string{f.Descriptor.JSONName(), f.Descriptor.TextName()}[style]
			key, ok := quote(name)
			if !ok {
				m.form = foreignForm
			}
			f.keys[style] = keys.NewEncoded("," + key + ":")

			// A name may also be that of another field, which then gets it.
			pattern := noField.pattern
			if m.fieldNamed(name) == f && !isExtensionName(name) && name != typeKey {
				pattern = keys.NewPattern(key + ":")
			}
			if style == 0 {
				f.pattern = pattern
			} else {
				f.write = f.writer()
			}
			if style == 0 || f.keys[0].Text != f.keys[1].Text {
				m.keys.Add(&pattern, f)
			}
		}
	}
}

// fieldNamed returns the field that a key stands for, or nil.
func (m *message) fieldNamed(name string) *field {
	all := m.layout.Descriptor.Fields()
	fd := all.ByJSONName(name)
	if fd == nil {
		fd = all.ByTextName(name)
	}
	if fd == nil {
		return nil
	}
	return &m.fields[fd.Index()]
}

var escapes = simd.NewStrictEscapes()

// quote returns s as a JSON string, unless it is not UTF-8.
func quote(s string) (quoted string, ok bool) {
	out := make([]byte, simd.EscapeRoom(len(s)))
	n := simd.Escape(&out[0], s, escapes)
	return `"` + string(out[:max(n, 0)]) + `"`, n >= 0
}
