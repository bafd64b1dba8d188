package suite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
)

// plainStructs declares a message as the struct root, in the way that one would
// by hand: repeated messages by value, and pointers only for presence. It reports
// false for a message with groups or extensions anywhere within it, which no
// plain struct has, or with maps or oneofs, which no payload has.
func plainStructs(root string, first protoreflect.MessageDescriptor) (source []byte, ok bool) {
	d := declarer{root: root, messages: []protoreflect.MessageDescriptor{first}}
	fmt.Fprintf(&d.source, "package %s\n", build.TypesPackage)
	for i := 0; i < len(d.messages); i++ { //nolint:intrange // declaring a message adds those within it
		if !d.declare(d.messages[i]) {
			return nil, false
		}
	}
	return d.source.Bytes(), true
}

type declarer struct {
	root     string
	messages []protoreflect.MessageDescriptor // those that have been named
	source   bytes.Buffer
}

// name numbers all structs but the root, so that none can clash with another type.
func (d *declarer) name(m protoreflect.MessageDescriptor) string {
	if !slices.Contains(d.messages, m) {
		d.messages = append(d.messages, m)
	}
	if i := slices.Index(d.messages, m); i > 0 {
		return fmt.Sprintf("%s_%d%s", d.root, i, m.Name())
	}
	return d.root
}

func (d *declarer) declare(m protoreflect.MessageDescriptor) bool {
	fmt.Fprintf(&d.source, "\ntype %s struct {\n", d.name(m))
	for i := range m.Fields().Len() {
		f := m.Fields().Get(i)
		if oneof := f.ContainingOneof(); f.Kind() == protoreflect.GroupKind || f.IsMap() || oneof != nil && !oneof.IsSynthetic() {
			return false
		}
		fmt.Fprintf(&d.source, "\tF_%s %s `protobuf:%q`\n", f.Name(), d.fieldType(f), tag(f))
	}
	d.source.WriteString("}\n")
	return m.ExtensionRanges().Len() == 0
}

func (d *declarer) fieldType(f protoreflect.FieldDescriptor) string {
	switch {
	case f.IsList():
		return "[]" + d.valueType(f)
	case f.HasPresence():
		return "*" + d.valueType(f)
	}
	return d.valueType(f)
}

func (d *declarer) valueType(f protoreflect.FieldDescriptor) string {
	if f.Message() != nil {
		return d.name(f.Message())
	}
	return scalars[f.Kind()].goType
}

// tag uses protoc-gen-go's long form for numbers that are not packed, since the
// short form cannot say that.
func tag(f protoreflect.FieldDescriptor) string {
	number, wire := fmt.Sprint(f.Number()), scalars[f.Kind()].wire
	switch {
	case wire == "":
		return number
	case f.IsList() && !f.IsPacked():
		return wire + "," + number + ",rep"
	case wire == "varint" || f.Kind() == protoreflect.FloatKind || f.Kind() == protoreflect.DoubleKind:
		return number
	}
	return number + "," + strings.TrimRight(wire, "2346")
}

// scalars gives each kind's Go type and, for numbers, its encoding.
var scalars = map[protoreflect.Kind]struct{ goType, wire string }{
	protoreflect.StringKind: {"string", ""}, protoreflect.BytesKind: {"[]byte", ""},
	protoreflect.BoolKind: {"bool", "varint"}, protoreflect.EnumKind: {"int32", "varint"},
	protoreflect.Int32Kind: {"int32", "varint"}, protoreflect.Int64Kind: {"int64", "varint"},
	protoreflect.Uint32Kind: {"uint32", "varint"}, protoreflect.Uint64Kind: {"uint64", "varint"},
	protoreflect.Sint32Kind: {"int32", "zigzag32"}, protoreflect.Sint64Kind: {"int64", "zigzag64"},
	protoreflect.Fixed32Kind: {"uint32", "fixed32"}, protoreflect.Fixed64Kind: {"uint64", "fixed64"},
	protoreflect.Sfixed32Kind: {"int32", "fixed32"}, protoreflect.Sfixed64Kind: {"int64", "fixed64"},
	protoreflect.FloatKind: {"float32", "fixed32"}, protoreflect.DoubleKind: {"float64", "fixed64"},
}
