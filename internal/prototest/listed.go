package prototest

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// api returns "open", "hybrid" or "opaque", or "" if today's protoc-gen-go did not write m's type.
func api(m protoreflect.Message) string {
	t := reflect.TypeOf(m.Interface())
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return ""
	}
	name, _, _ := strings.Cut(t.Elem().Field(0).Tag.Get("protogen"), ".")
	return name
}

// IsGenerated reports whether m is neither dynamic nor of an older generator.
func IsGenerated(m protoreflect.Message) bool { return api(m) != "" }

var lazy sync.Map // by descriptor, since options are slow to get

// HasLazyField reports whether a message declares a lazy field.
func HasLazyField(message protoreflect.MessageDescriptor) bool {
	found, known := lazy.Load(message)
	if !known {
		found = slices.ContainsFunc(Fields(message), func(field protoreflect.FieldDescriptor) bool {
			options, _ := field.Options().(*descriptorpb.FieldOptions)
			return options.GetLazy()
		})
		lazy.Store(message, found)
	}
	return found.(bool)
}

// IsListed reports whether m itself is one of the messages that both codecs may hand to
// protobuf-go: one that is not generated, has a lazy field, or has an extension set.
func IsListed(m protoreflect.Message) bool {
	if !IsGenerated(m) || HasLazyField(m.Descriptor()) {
		return true
	}
	// Reflection would not show an extension that is set to an empty list.
	return m.IsValid() && m.Descriptor().ExtensionRanges().Len() > 0 && reflect.ValueOf(m.Interface()).Elem().FieldByName("extensionFields").Len() > 0
}

// Holds reports whether test is true of m, or of a message in it at any depth.
func Holds(m protoreflect.Message, test func(protoreflect.Message) bool) bool {
	if test(m) {
		return true
	}
	for field, v := range m.Range {
		if slices.ContainsFunc(messagesIn(field, v), func(inner protoreflect.Message) bool { return Holds(inner, test) }) {
			return true
		}
	}
	return false
}

// messagesIn returns the messages in the value of a field: those of a map in the order of their keys.
func messagesIn(field protoreflect.FieldDescriptor, v protoreflect.Value) (messages []protoreflect.Message) {
	switch {
	case field.Message() == nil, field.IsMap() && field.MapValue().Message() == nil:
	case field.IsMap():
		var keys []protoreflect.MapKey
		for key := range v.Map().Range {
			keys = append(keys, key)
		}
		slices.SortFunc(keys, func(a, b protoreflect.MapKey) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			messages = append(messages, v.Map().Get(key).Message())
		}
	case field.IsList():
		for i := range v.List().Len() {
			messages = append(messages, v.List().Get(i).Message())
		}
	default:
		messages = append(messages, v.Message())
	}
	return messages
}
