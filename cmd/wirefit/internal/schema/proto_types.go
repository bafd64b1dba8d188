package schema

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// protoKind returns the Protobuf type of a single value of type t.
func (t *Type) protoKind() protoreflect.Kind {
	switch {
	case t.Kind == Enumerated:
		return protoreflect.EnumKind
	case t.IsMessage() || t.Kind >= Pointer:
		return protoreflect.MessageKind
	}
	return cmp.Or(prototag.ProtoKind(t.Basic, t.Encoding), protoreflect.BytesKind)
}

// wire returns the first word of a tag in the long form of protoc-gen-go.
func (t *Type) wire() string { return prototag.Wire(t.protoKind()) }

// IsPackable reports whether t is a list that Protobuf can pack.
func (t *Type) IsPackable() bool { return t.Kind == List && prototag.Packable(t.Elem.protoKind()) }

// element returns what Protobuf has for each value of a list or a map.
func (t *Type) element() *Type {
	if t.Elem.NeverNil {
		return t.Elem.Elem
	}
	return t.Elem
}

// signature is equal for types that are one type in Protobuf.
func (t *Type) signature() string {
	var parts []string
	for _, t := range t.chain() {
		switch {
		case t.NeverNil:
		case t.Name != "":
			return strings.Join(append(parts, t.Name), " ")
		case t.Kind == Map:
			parts = append(parts, "map", t.Key.signature())
		case t.declaration() != nil:
			parts = append(parts, "."+t.declaration().Name)
		case t.Kind == Scalar, t.Kind == Bytes, t.Kind == Raw:
			parts = append(parts, t.protoKind().String(), t.marks().String())
		default:
			parts = append(parts, kinds[t.Kind].message, t.marks().String())
		}
	}
	return strings.Join(parts, " ")
}
