package proto

import (
	"reflect"
	"slices"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/protomodel"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// isGenerated reports whether a generator made t a message. A struct that has the methods
// only from one that it embeds is a plain one, and so is one with a tag in the short form.
func isGenerated(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || !hasMessageMethods(t) && !isSelfCoder(t) {
		return false
	}
	for sf := range t.Fields() {
		if tagform.IsShort(sf.Tag.Get("protobuf")) {
			return false
		}
	}
	return true
}

// hasMessageMethods reports whether protobuf-go takes a *t for a message, by methods of t itself
// and not of an embedded type.
func hasMessageMethods(t reflect.Type) bool {
	switch p := reflect.PointerTo(t); {
	case p.Implements(reflect.TypeFor[protobuf.Message]()):
		return typeinfo.ProtoReflect.DeclaredOn(t)
	case p.Implements(reflect.TypeFor[protoadapt.MessageV1]()):
		return typeinfo.ProtoMessage.DeclaredOn(t) && typeinfo.Marshal.On(t) == typeinfo.Marshal.DeclaredOn(t)
	}
	return false
}

// generated takes the fields of m from its layout. A struct without one is left to protobuf-go.
func (b *builder) generated(m *message, t reflect.Type) {
	if hasMessageMethods(t) {
		m.descriptor = asMessage(reflect.New(t).Interface()).ProtoReflect().Descriptor()
	}
	if m.selfCoded = isSelfCoder(t); m.selfCoded {
		m.class = foreignClass
		return
	}
	layout := protomodel.Of(t)
	if layout == nil || slices.ContainsFunc(layout.Fields, holdsPlainStruct) {
		m.class, m.mayRequire = foreignClass, m.descriptor == nil || mayRequire(m.descriptor, map[protoreflect.MessageDescriptor]bool{})
		return
	}
	m.layout, m.unknown, m.mayRequire = layout, &layout.Unknown, layout.Extensions != nil
	oneofs := map[int]*oneof{}
	for _, laid := range layout.Fields {
		f := b.generatedField(laid)
		f.inBitmap = f.flag.Offset+8 <= t.Size()
		if od := laid.Descriptor.ContainingOneof(); f.label == boxed {
			if oneofs[od.Index()] == nil {
				oneofs[od.Index()] = &oneof{name: string(od.Name()), rank: od.Index()}
			}
			f.oneof = oneofs[od.Index()]
			f.oneof.members = append(f.oneof.members, f)
		}
		m.fields, m.mayRequire = append(m.fields, f), m.mayRequire || f.required
	}
}

// mayRequire reports whether a message, or one within it, has a required field or may get one by an extension.
func mayRequire(md protoreflect.MessageDescriptor, seen map[protoreflect.MessageDescriptor]bool) bool {
	if md == nil || seen[md] {
		return false
	}
	seen[md] = true
	for i := range md.Fields().Len() {
		if mayRequire(md.Fields().Get(i).Message(), seen) {
			return true
		}
	}
	return md.RequiredNumbers().Len() > 0 || md.ExtensionRanges().Len() > 0
}

func holdsPlainStruct(f *protomodel.Field) bool {
	return f.Value.Descriptor.Message() != nil && !isGenerated(f.Value.Type.Reflect)
}

func (b *builder) generatedField(laid *protomodel.Field) *field {
	fd := laid.Descriptor
	f := &field{
		name: string(fd.Name()), number: fd.Number(), packed: fd.IsPacked(), required: fd.Cardinality() == protoreflect.Required,
		label: laid.Label, offset: laid.Offset, holder: laid.Holder, flag: laid.Presence, list: laid.List,
		value: b.generatedValue(laid.Value), variant: variant{word: laid.Variant, box: laid.Box},
	}
	if f.label == mapped {
		f.key = b.generatedValue(laid.Key)
	}
	return f
}

func (b *builder) generatedValue(laid protomodel.Value) value {
	fd := laid.Descriptor
	v := value{kind: fd.Kind(), typ: laid.Type, pointer: laid.Pointer, nilIsZero: true, utf8: enforcesUTF8(fd)}
	if fd.Message() != nil {
		v.message, _ = b.message(v.typ.Reflect, options{}) // a generated message has no errors
	}
	return v
}

func enforcesUTF8(fd protoreflect.FieldDescriptor) bool {
	if feature, ok := fd.(interface{ EnforceUTF8() bool }); ok && fd.Syntax() == protoreflect.Editions {
		return feature.EnforceUTF8()
	}
	return fd.Syntax() == protoreflect.Proto3
}
