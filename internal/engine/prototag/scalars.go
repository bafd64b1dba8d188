package prototag

import (
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// An Encoding chooses among the Protobuf types that can hold a Go number.
type Encoding uint8

// The encodings.
const (
	Default Encoding = iota // a varint, for an integer
	Zigzag
	Fixed
)

// String returns the option that selects e in a tag, which is empty for [Default].
func (e Encoding) String() string { return [...]string{Zigzag: "zigzag", Fixed: "fixed"}[e] }

// scalars maps Go's scalar types to Protobuf's. The first Go kind of a row is the one that
// protoc-gen-go uses. The Protobuf kinds are indexed by encoding, and 0 where it does not apply.
var scalars = []struct {
	inGo    []reflect.Kind
	inProto [3]protoreflect.Kind
}{
	{[]reflect.Kind{reflect.Bool}, [3]protoreflect.Kind{protoreflect.BoolKind}},
	{[]reflect.Kind{reflect.String}, [3]protoreflect.Kind{protoreflect.StringKind}},
	{[]reflect.Kind{reflect.Float32}, [3]protoreflect.Kind{protoreflect.FloatKind, 0, protoreflect.FloatKind}},
	{[]reflect.Kind{reflect.Float64}, [3]protoreflect.Kind{protoreflect.DoubleKind, 0, protoreflect.DoubleKind}},
	{[]reflect.Kind{reflect.Int32, reflect.Int16, reflect.Int8}, [3]protoreflect.Kind{protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind}},
	{[]reflect.Kind{reflect.Int64, reflect.Int}, [3]protoreflect.Kind{protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind}},
	{[]reflect.Kind{reflect.Uint32, reflect.Uint16, reflect.Uint8}, [3]protoreflect.Kind{protoreflect.Uint32Kind, 0, protoreflect.Fixed32Kind}},
	{[]reflect.Kind{reflect.Uint64, reflect.Uint, reflect.Uintptr}, [3]protoreflect.Kind{protoreflect.Uint64Kind, 0, protoreflect.Fixed64Kind}},
}

// ProtoKind returns the Protobuf type of a Go scalar. It returns 0 if k is no scalar, or if
// the encoding does not apply to it.
func ProtoKind(k reflect.Kind, e Encoding) protoreflect.Kind {
	for _, row := range scalars {
		if slices.Contains(row.inGo, k) {
			return row.inProto[e]
		}
	}
	return 0
}

// GoKind is the inverse of [ProtoKind], with the Go type that protoc-gen-go uses. It returns
// [reflect.Invalid] for bytes, enums and messages.
func GoKind(k protoreflect.Kind) (reflect.Kind, Encoding) {
	for _, row := range scalars {
		if i := slices.Index(row.inProto[:], k); i >= 0 && k != 0 {
			return row.inGo[0], Encoding(i)
		}
	}
	return reflect.Invalid, Default
}

// FitsEnum reports whether a named integer is an enum in Protobuf. An enum is an int32,
// which must hold all its values.
func FitsEnum(k reflect.Kind, e Encoding) bool {
	return e == Default && (ProtoKind(k, e) == protoreflect.Int32Kind || k == reflect.Uint8 || k == reflect.Uint16)
}

// Wire returns the first word of a tag in the long form, for values of a kind.
func Wire(k protoreflect.Kind) string {
	switch k {
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return "bytes"
	case protoreflect.FloatKind, protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind:
		return "fixed32"
	case protoreflect.DoubleKind, protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind:
		return "fixed64"
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return zigzagWire(k)
	}
	return "varint"
}

func zigzagWire(k protoreflect.Kind) string { return "zigzag" + strings.TrimPrefix(k.String(), "sint") }

// Packable reports whether a list of values of a kind can be packed.
func Packable(k protoreflect.Kind) bool { return Wire(k) != "bytes" }
