package proto

import (
	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Extensions lie in a map that is protobuf-go's own. So it gets those that are there, and
// this package keeps the other fields of the message.

// isExtension reports whether protobuf-go would read a field that the message at p does not
// declare as an extension.
func (m *message) isExtension(p mem.Pointer, number protowire.Number) bool {
	if m.layout == nil || m.layout.Extensions == nil {
		return false
	}
	if _, err := protoregistry.GlobalTypes.FindExtensionByNumber(m.descriptor.FullName(), number); err == nil {
		return true
	}
	return m.layout.HasExtension(p, number) // it takes the type from one that is set
}

// extensions writes those of the message at p.
func (e *encoder) extensions(m *message, p mem.Pointer, n int) int {
	if !m.layout.HasExtensions(p) {
		return n
	}
	noteHandover()
	alone := m.layout.OnlyExtensions(p).Interface()
	if e.onlyKnown {
		alone = withoutUnknown(alone)
	}
	if !e.partial { // the message itself lacks its required fields here
		for child := range children(alone.ProtoReflect()) {
			if err := protobuf.CheckInitialized(child.Interface()); err != nil {
				return e.missing(err)
			}
		}
	}
	return e.byReference(alone, n)
}
