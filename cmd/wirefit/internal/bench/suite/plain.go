package suite

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// plainModel describes a message as the struct root, in the way that one would write it
// by hand: repeated messages by value, enums as numbers, and pointers only for presence.
// It returns nil for a message with groups or extensions anywhere within it, which no
// plain struct has, or with maps or oneofs, which only the payloads of generated code have.
func plainModel(root string, message protoreflect.MessageDescriptor) *schema.Model {
	p := plainTypes{root: root, structs: map[protoreflect.FullName]*schema.Struct{}}
	if t := p.message(message); !p.unsupported {
		return &schema.Model{Root: t}
	}
	return nil
}

type plainTypes struct {
	root        string
	structs     map[protoreflect.FullName]*schema.Struct
	unsupported bool
}

func (p *plainTypes) message(m protoreflect.MessageDescriptor) *schema.Type {
	s := p.structs[m.FullName()]
	if s != nil {
		return &schema.Type{Kind: schema.Record, Struct: s}
	}
	// All payloads share a package, so the root's name starts those of its other structs.
	name := p.root
	if len(p.structs) > 0 {
		name = fmt.Sprintf("%s_%d%s", p.root, len(p.structs), m.Name())
	}
	s = &schema.Struct{Declaration: schema.Declaration{Name: name, GoName: name}}
	p.structs[m.FullName()] = s
	p.unsupported = p.unsupported || m.ExtensionRanges().Len() > 0
	for i := range m.Fields().Len() {
		s.Fields = append(s.Fields, p.field(m.Fields().Get(i)))
	}
	return p.message(m)
}

func (p *plainTypes) field(d protoreflect.FieldDescriptor) *schema.Field {
	if oneof := d.ContainingOneof(); d.Kind() == protoreflect.GroupKind || d.IsMap() || oneof != nil && !oneof.IsSynthetic() {
		p.unsupported = true
	}
	t := &schema.Type{Kind: schema.Scalar}
	switch {
	case d.Message() != nil:
		t = p.message(d.Message())
	case d.Kind() == protoreflect.BytesKind:
		t.Kind = schema.Bytes
	case d.Enum() != nil:
		t.Basic, t.Encoding = prototag.GoKind(protoreflect.Int32Kind)
	default:
		t.Basic, t.Encoding = prototag.GoKind(d.Kind())
	}
	switch {
	case d.IsList():
		t = &schema.Type{Kind: schema.List, Elem: t}
	case d.HasPresence():
		t = schema.PointerTo(t)
	}
	return &schema.Field{Key: string(d.Name()), Number: int(d.Number()), Type: t, Unpacked: t.IsPackable() && !d.IsPacked()}
}
