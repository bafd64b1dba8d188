package protoinput

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// WireType returns that of one value of a kind.
func WireType(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind, protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.GroupKind:
		return protowire.StartGroupType
	}
	return protowire.VarintType
}

// Fits reports whether a kind holds a number of the wire. Parsers cut one that it does not
// hold, such as that of a field which has since been widened.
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
