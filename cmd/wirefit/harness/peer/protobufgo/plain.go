package protobufgo

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// This file copies plain structs to and from messages. It is used to check wirefit/proto,
// so it shares no code with it, and it is never timed. It supports scalars, structs,
// pointers, slices, maps, time.Time and sql.Null*, and panics on other types.

// fieldOf finds the message field with the number in a struct field's tag. The number
// comes first in a short tag, and second in the form that protoc-gen-go writes.
func fieldOf(m protoreflect.Message, sf reflect.StructField) protoreflect.FieldDescriptor {
	for part := range strings.SplitSeq(sf.Tag.Get("protobuf"), ",") {
		if number, err := strconv.ParseInt(part, 10, 32); err == nil {
			if fd := m.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(number)); fd != nil {
				return fd
			}
		}
	}
	panic(fmt.Sprintf("%s has no field for %s", m.Descriptor().FullName(), sf.Name))
}

// isNull reports whether v is one of sql.Null*: a value, and then Valid.
func isNull(v reflect.Value) bool { return v.Type().PkgPath() == "database/sql" }

func structToProto(m protoreflect.Message, v reflect.Value) {
	for sf, field := range v.Fields() {
		switch fd := fieldOf(m, sf); {
		case fd.IsList():
			for _, element := range field.Seq2() {
				list := m.Mutable(fd).List()
				list.Append(toProto(fd, element, list.NewElement()))
			}
		case fd.IsMap():
			for key, element := range field.Seq2() {
				entries := m.Mutable(fd).Map()
				entries.Set(scalarToProto(fd.MapKey(), key).MapKey(), toProto(fd.MapValue(), element, entries.NewValue()))
			}
		case field.IsZero():
		case isNull(field):
			if field.Field(1).Bool() {
				m.Set(fd, toProto(fd, field.Field(0), m.NewField(fd)))
			}
		default:
			m.Set(fd, toProto(fd, field, m.NewField(fd)))
		}
	}
}

// toProto converts one value. If it is a message, toProto fills and returns empty.
func toProto(fd protoreflect.FieldDescriptor, v reflect.Value, empty protoreflect.Value) protoreflect.Value {
	if v = reflect.Indirect(v); fd.Message() == nil {
		return scalarToProto(fd, v)
	}
	if t, ok := reflect.TypeAssert[time.Time](v); ok {
		return protoreflect.ValueOfMessage(timestamppb.New(t).ProtoReflect())
	}
	structToProto(empty.Message(), v)
	return empty
}

func scalarToProto(fd protoreflect.FieldDescriptor, v reflect.Value) protoreflect.Value {
	return protoreflect.ValueOf(v.Convert(scalarTypes[fd.Kind()]).Interface())
}

var scalarTypes = map[protoreflect.Kind]reflect.Type{
	protoreflect.BoolKind: reflect.TypeFor[bool](), protoreflect.EnumKind: reflect.TypeFor[protoreflect.EnumNumber](),
	protoreflect.StringKind: reflect.TypeFor[string](), protoreflect.BytesKind: reflect.TypeFor[[]byte](),
	protoreflect.FloatKind: reflect.TypeFor[float32](), protoreflect.DoubleKind: reflect.TypeFor[float64](),
	protoreflect.Int32Kind: reflect.TypeFor[int32](), protoreflect.Int64Kind: reflect.TypeFor[int64](),
	protoreflect.Sint32Kind: reflect.TypeFor[int32](), protoreflect.Sint64Kind: reflect.TypeFor[int64](),
	protoreflect.Sfixed32Kind: reflect.TypeFor[int32](), protoreflect.Sfixed64Kind: reflect.TypeFor[int64](),
	protoreflect.Uint32Kind: reflect.TypeFor[uint32](), protoreflect.Uint64Kind: reflect.TypeFor[uint64](),
	protoreflect.Fixed32Kind: reflect.TypeFor[uint32](), protoreflect.Fixed64Kind: reflect.TypeFor[uint64](),
}

func structFromProto(m protoreflect.Message, v reflect.Value) {
	for sf, field := range v.Fields() {
		switch fd := fieldOf(m, sf); {
		case !m.Has(fd):
		case fd.IsList():
			list := m.Get(fd).List()
			field.Set(reflect.MakeSlice(sf.Type, list.Len(), list.Len()))
			for i := range list.Len() {
				fromProto(list.Get(i), field.Index(i))
			}
		case fd.IsMap():
			field.Set(reflect.MakeMap(sf.Type))
			for key, value := range m.Get(fd).Map().Range {
				element := reflect.New(sf.Type.Elem()).Elem()
				fromProto(value, element)
				field.SetMapIndex(reflect.ValueOf(key.Interface()).Convert(sf.Type.Key()), element)
			}
		default:
			fromProto(m.Get(fd), field)
		}
	}
}

func fromProto(from protoreflect.Value, v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if isNull(v) {
		v.Field(1).SetBool(true)
		v = v.Field(0)
	}
	m, isMessage := from.Interface().(protoreflect.Message)
	switch {
	case !isMessage:
		v.Set(reflect.ValueOf(from.Interface()).Convert(v.Type()))
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(m.Interface().(*timestamppb.Timestamp).AsTime()))
	default:
		structFromProto(m, v)
	}
}
