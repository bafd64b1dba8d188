// Package protomodel says where the fields of a generated Protobuf message lie in memory, for
// the open, hybrid and opaque APIs. The binary codec and the JSON one both compile their plans
// from it.
package protomodel

import (
	"reflect"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Message is the layout of one struct that protoc-gen-go has generated.
type Message struct {
	Type       *mem.Type
	Descriptor protoreflect.MessageDescriptor
	Fields     []*Field // in the order of the descriptor
	Unknown    uintptr  // the offset of the bytes of unknown fields

	// Extensions is the type of the map in which protobuf-go keeps the extensions that are
	// set, or nil if the message has no extension range.
	Extensions       *mem.Type
	ExtensionsOffset uintptr
}

// A Field is a field of a Message.
type Field struct {
	Descriptor protoreflect.FieldDescriptor
	Label      Label
	Offset     uintptr
	Holder     *mem.Type // the Go type at the offset

	Value Value // of each element, in a list or map
	Key   Value // of a map

	// Presence alone says whether a Flagged field is set: one that was cleared may keep its value.
	Presence mem.Bit

	// List is the slice type of a Repeated field, if the Holder is a pointer to that.
	List *mem.Type

	// The Holder of a Boxed field is an interface. While it has this field, Variant is its
	// first word, and the second points to a Box, whose one field is the value.
	Variant mem.TypeID
	Box     *mem.Type
}

// A Label says how many values a field has, and how its absence shows.
type Label uint8

// The labels.
const (
	Implicit Label = iota // absent when zero
	Optional              // absent when nil: a pointer, or bytes
	Flagged               // absent unless a bit beside it is set
	Boxed                 // present when an interface holds its variant
	Repeated
	Mapped
)

// A Value is a single scalar or message.
type Value struct {
	Descriptor protoreflect.FieldDescriptor // of the field, or of a map's key or value
	Type       *mem.Type
	Pointer    bool // it is behind one, as is every message, and a Flagged string
}

var known sync.Map // reflect.Type to *Message

// Of returns the layout of t, or nil if only protobuf-go may touch such a value. That is so for:
//   - dynamic messages, and those of older or other generators
//   - an opaque message with a lazy field, which may be held as undecoded bytes
//   - a MessageSet
//   - any whose Go fields are not as the descriptor leads one to expect
func Of(t reflect.Type) *Message {
	m, ok := known.Load(t)
	if !ok {
		m, _ = known.LoadOrStore(t, describe(t))
	}
	return m.(*Message)
}
