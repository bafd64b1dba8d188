// Package protokind says how the kinds of Protobuf fields are encoded. Packages json and
// msgpack must not import it, since it depends on protobuf-go.
package protokind

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// WireType returns the wire type of one unpacked value of a kind.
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

// IsTimestamp reports whether a google.protobuf.Timestamp is valid: from the year 1 to 9999.
func IsTimestamp(seconds int64, nanos int32) bool {
	return -62135596800 <= seconds && seconds <= 253402300799 && 0 <= nanos && nanos < 1e9
}
