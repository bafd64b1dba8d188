// Package protoshape gives the [estimate.Shape] of a Protobuf message. It is separate so
// that the JSON codec does not import protobuf-go.
package protoshape

import (
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

var known sync.Map // protoreflect.Descriptor to *estimate.Shape

// Of returns the Shape of the struct that protoc-gen-go generates for a message, in the
// binary format and in protojson.
func Of(md protoreflect.MessageDescriptor) *estimate.Shape {
	s, ok := known.Load(md)
	if !ok {
		s, _ = known.LoadOrStore(md, shapes{}.message(md))
	}
	return s.(*estimate.Shape)
}

// OfField returns the Shape of a field's whole value in protojson.
func OfField(fd protoreflect.FieldDescriptor) *estimate.Shape {
	s, ok := known.Load(fd)
	if !ok {
		_, text := shapes{}.field(fd)
		s, _ = known.LoadOrStore(fd, text.Shape)
	}
	return s.(*estimate.Shape)
}

type shapes map[protoreflect.MessageDescriptor]*estimate.Shape

// freeForm describes the contents of the messages whose JSON is not an object of their fields.
var freeForm = func() estimate.Slot {
	s := &estimate.Shape{IsMap: true}
	s.Elem = estimate.Slot{Size: 96, Shape: s}
	return s.Elem
}()

func (all shapes) message(md protoreflect.MessageDescriptor) *estimate.Shape {
	if s := all[md]; s != nil {
		return s
	}
	s := &estimate.Shape{ByName: map[string]estimate.Slot{}, ByNumber: map[int32]estimate.Slot{}}
	all[md] = s
	switch md.FullName() {
	case "google.protobuf.Struct", "google.protobuf.Value", "google.protobuf.ListValue":
		s.Elem, s.IsMap = freeForm, true
	case "google.protobuf.Any": // whose type is known only from the input
		s.Elem, s.IsMap = estimate.Any.Shape.Elem, true
	}
	for i := range md.Fields().Len() {
		fd := md.Fields().Get(i)
		binary, text := all.field(fd)
		s.ByNumber[int32(fd.Number())] = binary
		s.ByName[estimate.Fold(fd.JSONName())], s.ByName[estimate.Fold(fd.TextName())] = text, text
	}
	return s
}

// field returns the place for one occurrence of a field in the binary format, and for its whole value in JSON.
func (all shapes) field(fd protoreflect.FieldDescriptor) (binary, text estimate.Slot) {
	switch {
	case fd.IsMap():
		_, elem := all.field(fd.MapValue())
		cost := mem.MapCost(uintptr(inline(fd.MapKey())), uintptr(inline(fd.MapValue())), 1, false)
		elem.Size += cost
		return estimate.Slot{Size: cost, Shape: all.message(fd.Message())}, estimate.Slot{Shape: &estimate.Shape{Elem: elem, IsMap: true}}
	case fd.Message() != nil:
		binary = estimate.Slot{Size: size(fd.Message()), Shape: all.message(fd.Message())}
	case fd.Kind() == protoreflect.StringKind || fd.Kind() == protoreflect.BytesKind:
		binary.Shape = new(estimate.Shape)
	default:
		binary.Packed, binary.Width = fd.IsList(), widths[fd.Kind()]
	}
	if fd.IsList() || fd.ContainingOneof() != nil {
		binary.Size += inline(fd)
	}
	if fd.IsList() {
		return binary, estimate.Slot{Shape: &estimate.Shape{Elem: binary}}
	}
	return binary, binary
}

var widths = map[protoreflect.Kind]int{
	protoreflect.FloatKind: 4, protoreflect.Fixed32Kind: 4, protoreflect.Sfixed32Kind: 4,
	protoreflect.DoubleKind: 8, protoreflect.Fixed64Kind: 8, protoreflect.Sfixed64Kind: 8,
}

// size returns the size of a message's struct.
func size(md protoreflect.MessageDescriptor) uint64 {
	const bookkeeping, slice, oneof = 40, 24, 16
	total := bookkeeping + oneof*uint64(md.Oneofs().Len())
	for i := range md.Fields().Len() {
		if fd := md.Fields().Get(i); fd.IsList() {
			total += slice
		} else if fd.ContainingOneof() == nil {
			total += inline(fd)
		}
	}
	return total
}

// inline returns the size of one of a field's values, without what it points to.
func inline(fd protoreflect.FieldDescriptor) uint64 {
	switch fd.Kind() {
	case protoreflect.StringKind:
		return 16
	case protoreflect.BytesKind:
		return 24
	}
	return 8
}
