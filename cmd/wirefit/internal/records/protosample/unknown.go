package protosample

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// An unknownSearch finds the keys and enum names that protojson discards, in a text
// that it otherwise accepts.
type unknownSearch struct {
	*jsonwalk.Cursor
	types *dynamicpb.Types
	paths []string
}

// message consumes a message, and counts those of its keys that are fields.
func (u *unknownSearch) message(m protoreflect.MessageDescriptor, path string) (known int) {
	for key := range u.Members() {
		field := u.field(m, string(key))
		path := path + jsonwalk.KeyStep(string(key))
		if field == nil {
			u.paths = append(u.paths, path)
			u.Value()
			continue
		}
		known++
		switch {
		case field.IsList() && u.Kind() == jsonwalk.Array:
			for range u.Elements() {
				u.value(field, path+jsonwalk.Element)
			}
		case field.IsMap() && u.Kind() == jsonwalk.Object:
			for range u.Members() {
				u.value(field.MapValue(), path+jsonwalk.AnyKey)
			}
		default:
			u.value(field, path)
		}
	}
	return known
}

func (u *unknownSearch) field(m protoreflect.MessageDescriptor, key string) protoreflect.FieldDescriptor {
	if name, ok := strings.CutPrefix(key, "["); ok {
		if extension, err := u.types.FindExtensionByName(protoreflect.FullName(strings.TrimSuffix(name, "]"))); err == nil {
			return extension.TypeDescriptor()
		}
	}
	if field := m.Fields().ByJSONName(key); field != nil {
		return field
	}
	return m.Fields().ByTextName(key)
}

// value consumes one value of a field. The well-known types have forms of their own,
// and are not searched.
func (u *unknownSearch) value(field protoreflect.FieldDescriptor, path string) {
	switch m := field.Message(); {
	case m != nil && u.Kind() == jsonwalk.Object && m.FullName().Parent() != "google.protobuf":
		u.message(m, path)
	case field.Enum() != nil && u.Kind() == jsonwalk.String:
		if field.Enum().Values().ByName(protoreflect.Name(jsonwalk.Unquote(u.Value()))) == nil {
			u.paths = append(u.paths, path)
		}
	default:
		u.Value()
	}
}
