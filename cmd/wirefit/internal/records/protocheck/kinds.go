package protocheck

import (
	"math"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Fits reports whether a kind can hold a number from the wire. Parsers truncate one that it
// cannot, such as the value of a field that has since been widened.
func Fits(kind protoreflect.Kind, bits uint64) bool {
	switch kind {
	case protoreflect.BoolKind:
		return bits <= 1
	case protoreflect.Int32Kind, protoreflect.EnumKind:
		return int64(bits) == int64(int32(bits))
	case protoreflect.Uint32Kind, protoreflect.Sint32Kind:
		return bits <= math.MaxUint32
	}
	return true
}
