package protosample

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The bounds on one generated message. Past them only required messages are made.
const (
	maxValues  = 2000
	maxNesting = 3 // of a message in itself
)

// Generate makes up n varied messages, and says so in the notes. A field of type Any
// stays unset, since the schema does not tell what it holds.
func Generate(t protocheck.Type, n int, seed uint64) (*Set, error) {
	s := sampler{t}
	set := &Set{Set: &records.Set{Total: n}}
	set.Notes = []string{fmt.Sprintf("Generated %s of %s (seed %d); real samples give a truer result.", text.Count(n, "message"), s.Message.FullName(), seed)}
	g := generator{Faker: probe.NewFaker(seed), nesting: map[protoreflect.FullName]int{}}
	for i := range n {
		m := dynamicpb.NewMessage(s.Message)
		g.values = 0
		g.fill(m, string(s.Message.Name()))
		wire, err := toWire(m)
		if err != nil {
			return nil, fmt.Errorf("cannot generate a %s: %s", s.Message.FullName(), protocheck.Reason(err))
		}
		doc, err := s.toJSON(m)
		if err != nil {
			return nil, err
		}
		set.Messages, set.Wire = append(set.Messages, doc), append(set.Wire, wire)
		set.Origins = append(set.Origins, records.Origin{File: "generated", Line: i + 1})
	}
	return set, nil
}

type generator struct {
	probe.Faker
	values  int // in the current message
	nesting map[protoreflect.FullName]int
}

// fill sets the fields of m, which is the value of a field of the given name.
func (g *generator) fill(m protoreflect.Message, name string) {
	if g.fillWellKnown(m, name) {
		return
	}
	d := m.Descriptor()
	g.nesting[d.FullName()]++
	defer func() { g.nesting[d.FullName()]-- }()
	chosen := map[protoreflect.FieldDescriptor]bool{}
	for i := range d.Oneofs().Len() {
		members := d.Oneofs().Get(i).Fields()
		chosen[members.Get(g.IntN(members.Len()))] = true
	}
	for i := range d.Fields().Len() {
		if f := d.Fields().Get(i); (f.ContainingOneof() == nil || chosen[f]) && g.wants(f) {
			g.fillField(m, f)
		}
	}
}

// wants reports whether to set a field. Optional ones are absent at times.
func (g *generator) wants(f protoreflect.FieldDescriptor) bool {
	inner := f.Message()
	if f.IsMap() {
		inner = f.MapValue().Message()
	}
	switch {
	case f.Cardinality() == protoreflect.Required:
		// Further in, a message can only be one that requires itself.
		return inner == nil || g.nesting[inner.FullName()] <= 2*maxNesting && g.values < 100*maxValues
	case inner != nil && (inner.FullName() == "google.protobuf.Any" || g.values >= maxValues || g.nesting[inner.FullName()] >= maxNesting):
		return false
	}
	return !f.HasPresence() || g.IntN(8) > 0
}

func (g *generator) fillField(m protoreflect.Message, f protoreflect.FieldDescriptor) {
	name := string(f.Name())
	switch {
	case f.IsList():
		list := m.Mutable(f).List()
		for range 1 + g.IntN(4) {
			list.Append(g.value(f, name, list.NewElement))
		}
	case f.IsMap():
		entries := m.Mutable(f).Map()
		for range 1 + g.IntN(4) {
			entries.Set(g.value(f.MapKey(), "", nil).MapKey(), g.value(f.MapValue(), name, entries.NewValue))
		}
	default:
		m.Set(f, g.value(f, name, func() protoreflect.Value { return m.NewField(f) }))
	}
}

// value returns one value of a field. It calls empty if that is a message.
func (g *generator) value(f protoreflect.FieldDescriptor, name string, empty func() protoreflect.Value) protoreflect.Value {
	g.values++
	switch f.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(g.IntN(2) == 0)
	case protoreflect.EnumKind:
		values := f.Enum().Values()
		return protoreflect.ValueOfEnum(values.Get(g.IntN(values.Len())).Number())
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOfInt32(int32(g.Integer(name)))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOfInt64(g.Integer(name))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOfUint32(uint32(g.Integer(name)))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOfUint64(uint64(g.Integer(name)))
	case protoreflect.FloatKind:
		return protoreflect.ValueOfFloat32(float32(g.Float(name)))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(g.Float(name))
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(g.Text(name))
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes(g.Bytes())
	}
	v := empty()
	g.fill(v.Message(), name)
	return v
}

// fillWellKnown fills the messages that JSON restricts further than their fields do.
func (g *generator) fillWellKnown(m protoreflect.Message, name string) bool {
	field := m.Descriptor().Fields().ByName
	switch m.Descriptor().FullName() {
	case "google.protobuf.Timestamp":
		m.Set(field("seconds"), protoreflect.ValueOfInt64(g.Time().Unix()))
	case "google.protobuf.Duration":
		m.Set(field("seconds"), protoreflect.ValueOfInt64(g.Int64N(3600)))
	case "google.protobuf.FieldMask":
		m.Mutable(field("paths")).List().Append(protoreflect.ValueOfString("name"))
	case "google.protobuf.Value":
		kind := field([]protoreflect.Name{"string_value", "number_value", "bool_value"}[g.IntN(3)])
		m.Set(kind, g.value(kind, name, nil))
	case "google.protobuf.Any":
	default:
		return false
	}
	return true
}
