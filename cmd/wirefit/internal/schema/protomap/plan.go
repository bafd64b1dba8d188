package protomap

import (
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
)

// A form is the way in which a message appears in JSON.
type form uint8

const (
	asObject    form = iota
	asField          // the value of the field that is set
	asTime           // RFC 3339
	asDuration       // seconds, as in "1.5s"
	asFieldMask      // paths between commas
	asAny            // the message within, and its type
)

var wellKnown = map[protoreflect.Name]form{
	"Timestamp": asTime, "Duration": asDuration, "Any": asAny, "FieldMask": asFieldMask,
	"Struct": asField, "Value": asField, "ListValue": asField, "BoolValue": asField, "StringValue": asField, "BytesValue": asField,
	"Int32Value": asField, "Int64Value": asField, "UInt32Value": asField, "UInt64Value": asField, "FloatValue": asField, "DoubleValue": asField,
}

// A message is a descriptor with its marks applied.
type message struct {
	desc     protoreflect.MessageDescriptor
	form     form
	exact    bool
	fields   []*field // as declared, and then the extensions met so far
	byKey    map[string]*field
	byNumber map[protowire.Number]*field
	null     *field // the flag by which a wrapper is null, if it has one
}

type field struct {
	descriptor
	index   int // in message.fields
	key     string
	marks   marks.Set
	unset   marks.Set // Omit, Null or Zero
	exact   bool
	message *message // of a field that holds messages, map entries included
}

// A compiler makes the plan of each message once.
type compiler struct {
	Options
	messages map[protoreflect.FullName]*message
	plain    *compiler
}

func newCompiler(o Options) *compiler {
	return &compiler{Options: o, messages: map[protoreflect.FullName]*message{}}
}

// unmarked returns a compiler that ignores marks, as protojson does.
func (c *compiler) unmarked() *compiler {
	if c.ProtoJSON {
		return c
	}
	if c.plain == nil {
		c.plain = newCompiler(Options{ProtoJSON: true, Types: c.Types})
	}
	return c.plain
}

func (c *compiler) marks(d protoreflect.Descriptor) (marks.Set, error) {
	if c.ProtoJSON {
		return 0, nil
	}
	return marks.Of(d)
}

func (c *compiler) message(desc protoreflect.MessageDescriptor) (*message, error) {
	if m := c.messages[desc.FullName()]; m != nil {
		return m, nil
	}
	ofFile, err := c.marks(desc.ParentFile())
	if err != nil {
		return nil, err
	}
	m := &message{desc: desc, exact: ofFile.Has(marks.Exact), byKey: map[string]*field{}, byNumber: map[protowire.Number]*field{}}
	c.messages[desc.FullName()] = m
	if desc.FullName().Parent() == "google.protobuf" {
		m.form = wellKnown[desc.Name()]
	} else if !desc.IsMapEntry() { // an entry has the comments of its field
		own, err := c.marks(desc)
		if err != nil {
			return nil, err
		}
		if own.Has(marks.Unwrap) && desc.Fields().Len() > 0 {
			m.form = asField
		}
	}
	for i := range desc.Fields().Len() {
		f, err := c.field(m, desc.Fields().Get(i))
		if err != nil {
			return nil, err
		}
		if m.form == asField && i > 0 && f.Name() == "null" && f.Kind() == protoreflect.BoolKind && !f.IsList() {
			m.null = f
		}
	}
	return m, nil
}

// field adds a field to m.
func (c *compiler) field(m *message, desc protoreflect.FieldDescriptor) (_ *field, err error) {
	f := &field{descriptor: describe(desc), index: len(m.fields), key: desc.JSONName(), exact: m.exact}
	if !m.desc.IsMapEntry() {
		if f.marks, err = c.marks(desc); err != nil {
			return nil, err
		}
	}
	switch f.unset = f.marks & (marks.Omit | marks.Null | marks.Zero); {
	case f.unset != 0:
	case f.HasPresence() || f.IsExtension():
		f.unset = marks.Omit
	case f.marks.Has(marks.JSON) && !f.isRepeated():
		f.unset = marks.Null // an empty string is not valid JSON
	default:
		f.unset = marks.Zero
	}
	m.fields, m.byKey[f.key], m.byNumber[f.Number()] = append(m.fields, f), f, f
	if name := f.TextName(); !m.exact && m.byKey[name] == nil {
		m.byKey[name] = f
	}
	if desc.Message() == nil {
		return f, nil
	}
	if f.message, err = c.message(desc.Message()); err != nil {
		return nil, err
	}
	if f.IsMap() {
		f.mapValue().marks = f.marks &^ f.unset
	}
	return f, nil
}

// byKey returns the field of a key, if there is one.
func (c *compiler) byKey(m *message, key string) *field {
	if f := m.byKey[key]; f != nil || !strings.HasPrefix(key, "[") || !strings.HasSuffix(key, "]") {
		return f
	}
	extension, err := c.Types.FindExtensionByName(protoreflect.FullName(key[1 : len(key)-1]))
	if err != nil || extension.TypeDescriptor().ContainingMessage().FullName() != m.desc.FullName() {
		return nil
	}
	return c.byNumber(m, extension.TypeDescriptor().Number())
}

// byNumber returns the field of a number, if there is one.
func (c *compiler) byNumber(m *message, n protowire.Number) *field {
	if f := m.byNumber[n]; f != nil || !m.desc.ExtensionRanges().Has(n) {
		return f
	}
	extension, err := c.Types.FindExtensionByNumber(m.desc.FullName(), n)
	if err != nil {
		return nil
	}
	f, _ := c.field(m, extension.TypeDescriptor()) // with a bad mark, it counts as unknown
	return f
}

func (f *field) isRepeated() bool { return f.Cardinality() == protoreflect.Repeated }
func (f *field) mapKey() *field   { return f.message.fields[0] }
func (f *field) mapValue() *field { return f.message.fields[1] }

// keepsKeyOrder reports whether a zero may be written, which changes no meaning, to keep
// its place among the keys.
func (f *field) keepsKeyOrder() bool {
	return !f.isRepeated() && !f.HasPresence() && f.unset == marks.Zero
}

// typeName names the type of one value, for a loss.
func (f *field) typeName() string {
	switch {
	case f.message != nil:
		return string(f.Message().Name())
	case f.Enum() != nil:
		return string(f.Enum().Name())
	}
	return f.Kind().String()
}

// unsetName says what the field comes back as if nothing is written.
func (f *field) unsetName() string {
	switch {
	case f.unset == marks.Omit:
		return "missing"
	case f.unset == marks.Null:
		return "null"
	case f.IsList():
		return "[]"
	case f.IsMap():
		return "{}"
	}
	return "a zero value"
}

// isNumeric reports whether a list of the field's values can be packed.
func (f *field) isNumeric() bool { return f.message == nil && f.wireType() != protowire.BytesType }
