package prototag

import (
	"encoding/json"
	"reflect"
)

// An OpenMember is one field of the message Value, which holds an empty interface.
type OpenMember struct {
	Name     string
	Encoding Encoding
	Types    []reflect.Type // all are written as this field, and it is read as the first
}

// OpenMembers lists the fields of the message Value, numbered from one. Stored messages
// depend on these numbers.
var OpenMembers = []OpenMember{
	{"bool_value", Default, typesOf(false)},
	{"string_value", Default, typesOf("")},
	{"double_value", Default, typesOf(float64(0), float32(0))},
	{"int_value", Zigzag, typesOf(int64(0), 0, int32(0), int16(0), int8(0))},
	{"uint_value", Default, typesOf(uint64(0), uint(0), uint32(0), uint16(0), uint8(0), uintptr(0))},
	{"number_value", Default, typesOf(json.Number(""))},
	{"bytes_value", Default, typesOf([]byte(nil))},
	{"list_value", Default, typesOf([]any(nil))},
	{"object_value", Default, typesOf(map[string]any(nil))},
}

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}
