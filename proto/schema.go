package proto

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// Schema returns a proto3 file that describes exactly the bytes that [Marshal]
// writes for values of v's type, which is its first message. The package name
// may be empty. Names come from the Go names, and are not part of the bytes.
//
// Go does not know which constants a named integer has, so its enum lists only zero.
func Schema(v any, packageName string) (string, error) { return standard.Schema(v, packageName) }

// Schema is like the function [Schema], and shows a converted type as its wire type.
func (c *Codec) Schema(v any, packageName string) (string, error) {
	return c.schema(v, packageName, protoprint.Details{})
}

func init() { protoprint.Schema = standard.schema }

func (c *Codec) schema(v any, packageName string, details protoprint.Details) (string, error) {
	if packageName != "" && !protoreflect.FullName(packageName).IsValid() {
		return "", fmt.Errorf("proto: %q is not a package name, such as shop.v1", packageName)
	}
	if v == nil {
		return "", errors.New("proto: nil has no type to describe")
	}
	r := c.plans.root(v)
	if r.err != nil {
		return "", r.err
	}
	p := printer{protoprint.NewFile(packageName), details}
	if p.messageName(r.message, "Message"); p.IsEmpty() {
		return "", &UnsupportedTypeError{Format: format, Type: reflect.TypeOf(v), Reason: "it has a .proto file of its own"}
	}
	return p.String(), nil
}

// A printer declares messages in a .proto file.
type printer struct {
	*protoprint.File
	protoprint.Details
}

// messageName returns the name of m, and declares it if it is new. An unnamed
// struct is named after its field.
func (p printer) messageName(m *message, fallback string) string {
	switch {
	case m.class == timeClass:
		return p.ImportWellKnown("Timestamp")
	case m.class == durationClass:
		return p.ImportWellKnown("Duration")
	case m.class == numberClass || m.class == convertedClass:
		return p.messageName(m.proxy, fallback)
	case m.descriptor != nil:
		return p.Import(m.descriptor.ParentFile().Path(), string(m.descriptor.FullName()))
	case m.class == foreignClass:
		return "bytes" // a dynamic message, whose type only its value knows, or one without a descriptor
	}
	return p.Declare(m,
		func() string { return p.Names.Claim(protoprint.TypeName(baseName(m, fallback, 0))) },
		func() protoprint.Declaration { return p.declaration(m) })
}

func (p printer) declaration(m *message) protoprint.Declaration {
	d := protoprint.Declaration{Fields: p.fields(m)}
	if t := m.typ.Reflect; isOpen(t) || !isMessage(t) {
		d.Doc = p.WrapperDoc
	}
	return d
}

// baseName names a wrapper after what it holds.
func baseName(m *message, fallback string, depth int) string {
	if m.class == numberClass {
		return "Value"
	}
	if m.name != "" || isMessage(m.typ.Reflect) || depth > 4 {
		return cmp.Or(m.name, m.typ.Reflect.Name(), fallback)
	}
	f := m.fields[0]
	held := protoprint.TypeName(f.value.kind.String())
	if f.value.message != nil {
		held = protoprint.TypeName(baseName(f.value.message, fallback, depth+1))
	}
	switch f.label {
	case repeated:
		return held + "List"
	case mapped:
		return protoprint.TypeName(f.key.kind.String()) + held + "Map"
	case implicit:
		return held + "Value"
	}
	return "Nullable" + held
}

func (p printer) valueType(v value, fallback string) string {
	switch v.kind {
	case protoreflect.MessageKind:
		return p.Refer(p.messageName(v.message, fallback))
	case protoreflect.EnumKind:
		t := v.asWireValue().typ
		return p.Refer(p.DeclareEnum(t, t.Reflect.Name(), p.Constants[t.Reflect]...))
	}
	return v.kind.String()
}

func (p printer) fields(m *message) (fields []protoprint.Field) {
	names, oneofs := protoprint.Scope{}, map[*oneof]string{}
	for _, f := range m.fields {
		if f.variant.unread {
			continue
		}
		if f.oneof != nil && oneofs[f.oneof] == "" {
			oneofs[f.oneof] = names.Claim(protoprint.FieldName(f.oneof.name))
		}
		printed := protoprint.Field{
			Name: names.Claim(protoprint.FieldName(f.name)), Number: int(f.number), Type: p.valueType(f.value, f.name), Oneof: oneofs[f.oneof],
		}
		switch f.label {
		case repeated:
			printed.Repeated, printed.Unpacked = true, f.value.packable() && !f.packed
		case mapped:
			printed.KeyType = f.key.kind.String()
		default:
			printed.Optional = f.label != implicit && f.value.message == nil
		}
		fields = append(fields, printed)
	}
	if m.class == collectionClass {
		fields = append(fields, protoprint.Field{Name: "null", Number: nullNumber, Type: "bool"})
	}
	return fields
}
