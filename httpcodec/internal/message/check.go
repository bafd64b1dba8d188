package message

import (
	"errors"
	"reflect"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// IsWellKnown is like isWellKnown, for a type of which [Is] is true.
func IsWellKnown(t reflect.Type) bool {
	return isWellKnown(of(reflect.New(t).Interface()).ProtoReflect().Descriptor())
}

// isWellKnown reports whether protojson has a form of its own for a message.
func isWellKnown(md protoreflect.MessageDescriptor) bool {
	if md.FullName().Parent() != "google.protobuf" {
		return false
	}
	switch md.Name() {
	case "Any", "Timestamp", "Duration", "FieldMask", "Struct", "Value", "ListValue", "BoolValue", "BytesValue", "StringValue",
		"DoubleValue", "FloatValue", "Int32Value", "Int64Value", "UInt32Value", "UInt64Value":
		return true
	}
	return false
}

// Checker returns a test of whether protojson could have said what a *t holds, or nil if
// it can say all that the binary format does. [Is] must be true of t.
func Checker(t reflect.Type) func(pointer any) error {
	md := of(reflect.New(t).Interface()).ProtoReflect().Descriptor()
	if md != nil && !mayFail(md, map[protoreflect.MessageDescriptor]bool{}) {
		return nil
	}
	return func(pointer any) error { return check(of(pointer).ProtoReflect()) }
}

func mayFail(md protoreflect.MessageDescriptor, seen map[protoreflect.MessageDescriptor]bool) bool {
	if seen[md] {
		return false
	}
	seen[md] = true
	for i := range md.Fields().Len() {
		fd := md.Fields().Get(i)
		if fd.Kind() == protoreflect.StringKind && fd.Syntax() != protoreflect.Proto3 || fd.Message() != nil && mayFail(fd.Message(), seen) {
			return true
		}
	}
	return isWellKnown(md) || md.ExtensionRanges().Len() > 0
}

var errNotUTF8 = errors.New("a string is not UTF-8")

func check(m protoreflect.Message) (err error) {
	if valid, ok := m.Interface().(interface{ CheckValid() error }); ok && isWellKnown(m.Descriptor()) {
		return valid.CheckValid() // a Timestamp or a Duration
	}
	if isWellKnown(m.Descriptor()) {
		_, err = protojson.Marshal(m.Interface())
		return err
	}
	m.Range(func(_ protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		err = checkValue(v)
		return err == nil
	})
	return err
}

func checkValue(v protoreflect.Value) (err error) {
	switch v := v.Interface().(type) {
	case string:
		if !utf8.ValidString(v) {
			return errNotUTF8
		}
	case protoreflect.Message:
		return check(v)
	case protoreflect.List:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = checkValue(v.Get(i))
		}
	case protoreflect.Map:
		v.Range(func(key protoreflect.MapKey, elem protoreflect.Value) bool {
			err = errors.Join(checkValue(key.Value()), checkValue(elem))
			return err == nil
		})
	}
	return err
}
