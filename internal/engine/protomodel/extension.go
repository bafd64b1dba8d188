package protomodel

import (
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// HasExtensions reports whether the message at p may have an extension set.
func (m *Message) HasExtensions(p mem.Pointer) bool {
	return m.Extensions != nil && mem.MapLen(m.Extensions, p.Add(m.ExtensionsOffset)) > 0
}

// HasExtension is HasExtensions for one number.
func (m *Message) HasExtension(p mem.Pointer, number protoreflect.FieldNumber) bool {
	return m.HasExtensions(p) && m.Extensions.Value(p.Add(m.ExtensionsOffset)).MapIndex(reflect.ValueOf(int32(number))).IsValid()
}

// OnlyExtensions returns a message that shares the extensions of the one at p, and has no other field.
func (m *Message) OnlyExtensions(p mem.Pointer) protoreflect.Message {
	alone := m.Type.New()
	m.Extensions.Value(alone.Add(m.ExtensionsOffset)).Set(m.Extensions.Value(p.Add(m.ExtensionsOffset)))
	return m.Reflect(alone)
}
