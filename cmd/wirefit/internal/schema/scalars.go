package schema

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// scalars gives the Go type and the encoding of each of Protobuf's.
var scalars = map[protoreflect.Kind]Type{
	protoreflect.BoolKind:     {Basic: "bool"},
	protoreflect.StringKind:   {Basic: "string"},
	protoreflect.FloatKind:    {Basic: "float32"},
	protoreflect.DoubleKind:   {Basic: "float64"},
	protoreflect.Int32Kind:    {Basic: "int32"},
	protoreflect.Int64Kind:    {Basic: "int64"},
	protoreflect.Uint32Kind:   {Basic: "uint32"},
	protoreflect.Uint64Kind:   {Basic: "uint64"},
	protoreflect.Sint32Kind:   {Basic: "int32", Encoding: "zigzag"},
	protoreflect.Sint64Kind:   {Basic: "int64", Encoding: "zigzag"},
	protoreflect.Sfixed32Kind: {Basic: "int32", Encoding: "fixed"},
	protoreflect.Sfixed64Kind: {Basic: "int64", Encoding: "fixed"},
	protoreflect.Fixed32Kind:  {Basic: "uint32", Encoding: "fixed"},
	protoreflect.Fixed64Kind:  {Basic: "uint64", Encoding: "fixed"},
}

// carriers gives the types that Protobuf has in place of those that it lacks.
var carriers = map[string]string{
	"int": "int64", "int8": "int32", "int16": "int32", "uint": "uint64", "uintptr": "uint64", "uint8": "uint32", "uint16": "uint32",
}

// protoKind requires a scalar, an enum, bytes or raw JSON.
func (t *Type) protoKind() protoreflect.Kind {
	if t.Kind == Enumerated {
		return protoreflect.EnumKind
	}
	basic := cmp.Or(carriers[t.Basic], t.Basic)
	for kind, s := range scalars {
		if s.Basic == basic && (s.Encoding == t.Encoding || strings.HasPrefix(basic, "float")) {
			return kind
		}
	}
	return protoreflect.BytesKind
}

// wireName returns the word that starts a tag in the long form of protoc-gen-go.
func (t *Type) wireName() string {
	if t.Kind != Scalar && t.Kind != Enumerated {
		return "bytes"
	}
	switch kind := t.protoKind(); kind {
	case protoreflect.StringKind:
		return "bytes"
	case protoreflect.FloatKind, protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind:
		return "fixed32"
	case protoreflect.DoubleKind, protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind:
		return "fixed64"
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return "zigzag" + strings.TrimPrefix(kind.String(), "sint")
	}
	return "varint"
}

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
			parts = append(parts, kindNames[t.Kind], t.marks().String())
		}
	}
	return strings.Join(parts, " ")
}

var kindNames = map[Kind]string{Open: "Value", Number: "Value", Time: "Timestamp", Duration: "Duration", Pointer: "Nullable", List: "List"}
