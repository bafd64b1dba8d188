package prototest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// TypesIn returns the generated types whose names begin with prefix, in order.
func TypesIn(prefix string) (types []protoreflect.MessageType) {
	protoregistry.GlobalTypes.RangeMessages(func(t protoreflect.MessageType) bool {
		if strings.HasPrefix(string(t.Descriptor().FullName()), prefix) {
			types = append(types, t)
		}
		return true
	})
	slices.SortFunc(types, func(a, b protoreflect.MessageType) int {
		return cmp.Compare(a.Descriptor().FullName(), b.Descriptor().FullName())
	})
	return types
}

// Fields returns the fields that a message declares.
func Fields(message protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	fields := make([]protoreflect.FieldDescriptor, message.Fields().Len())
	for i := range fields {
		fields[i] = message.Fields().Get(i)
	}
	return fields
}

// A filler makes random messages. A careless one leaves out some required
// fields, and writes some invalid UTF-8 and some well-known types that JSON cannot hold.
type filler struct {
	enginetest.Rand
	careless bool
	home     protoreflect.FullName // the package whose messages go into an Any
}

const maxDepth = 3

// RandomMessage returns a message of type t. Calls with the same seed give
// equal messages that share no memory.
func RandomMessage(t protoreflect.MessageType, seed uint64) pb.Message {
	r, m := enginetest.NewRand(seed), t.New()
	g := filler{Rand: r, careless: r.Chance(15)}
	if file := t.Descriptor().ParentFile(); file != nil { // which a message of an older generator may lack
		g.home = file.Package()
	}
	g.fill(m, maxDepth)
	return m.Interface()
}

func (g filler) fill(m protoreflect.Message, depth int) {
	if (!g.careless || g.Chance(70)) && g.fillWellKnown(m, depth) {
		return
	}
	fields := append(Fields(m.Descriptor()), Extensions(m.Descriptor())...)
	density := enginetest.Pick(g.Rand, 0, 5, 30, 30, 90)
	if depth < maxDepth { // or wide messages within each other would take most of the time
		density = min(density, 1500/max(len(fields), 1))
	}
	for _, field := range fields {
		switch {
		case field.Cardinality() == protoreflect.Required && (!g.careless || g.Chance(90)):
		case !g.Chance(density), depth <= 0 && field.Message() != nil:
			continue
		}
		m.Set(field, g.field(field, m.NewField(field), depth-1))
	}
	if g.Chance(10) {
		m.SetUnknown(append(UnknownField(g.Rand), UnknownField(g.Rand)...))
	}
}

// Extensions returns the registered extensions of a message, in order.
func Extensions(message protoreflect.MessageDescriptor) (fields []protoreflect.FieldDescriptor) {
	protoregistry.GlobalTypes.RangeExtensionsByMessage(message.FullName(), func(t protoreflect.ExtensionType) bool {
		fields = append(fields, t.TypeDescriptor())
		return true
	})
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int { return cmp.Compare(a.Number(), b.Number()) })
	return fields
}

func (g filler) field(field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	count := g.IntN(4)
	if field.Message() == nil && g.Chance(10) {
		count = g.IntN(150)
	}
	switch {
	case field.IsMap():
		for range count {
			key := g.value(field.MapKey(), protoreflect.Value{}, depth).MapKey()
			empty.Map().Set(key, g.value(field.MapValue(), empty.Map().NewValue(), depth))
		}
	case field.IsList():
		for range count {
			empty.List().Append(g.value(field, empty.List().NewElement(), depth))
		}
	default:
		return g.value(field, empty, depth)
	}
	return empty
}

func (g filler) value(field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	if field.Message() != nil {
		// Only Go code can put a nil into a list, a map or a oneof.
		mayBeNil := field.IsList() || field.ContainingMessage().IsMapEntry() || field.ContainingOneof() != nil && !field.ContainingOneof().IsSynthetic()
		if mayBeNil && g.careless && IsGenerated(empty.Message()) && g.Chance(15) {
			return protoreflect.ValueOf(empty.Message().Type().Zero())
		}
		g.fill(empty.Message(), depth)
		return empty
	}
	bits, text := g.Bits(), g.Text()
	if g.Chance(15) {
		bits, text = 0, ""
	}
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(bits&1 != 0)
	case protoreflect.EnumKind:
		return protoreflect.ValueOf(protoreflect.EnumNumber(enginetest.Pick(g.Rand, 1, bits)))
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOf(int32(bits))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOf(int64(bits))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOf(uint32(bits))
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(g.float(32)))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(g.float(64))
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(text))
	case protoreflect.StringKind:
		if !g.careless {
			text = strings.ToValidUTF8(text, "é")
		}
		return protoreflect.ValueOf(text)
	}
	return protoreflect.ValueOf(bits)
}

func (g filler) float(width int) float64 {
	if g.Chance(10) {
		return enginetest.Pick(g.Rand, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat32)
	}
	return g.Float(width)
}
