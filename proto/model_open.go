package proto

import (
	"encoding/json"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func isOpen(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// openKinds lists the members of the message Value, numbered from one, with the
// Go types that each stands for. It is read into the first. Stored messages
// depend on these numbers.
var openKinds = []struct {
	name     string
	encoding encoding
	types    []any
}{
	{"bool_value", varint, []any{false}},
	{"string_value", varint, []any{""}},
	{"double_value", varint, []any{float64(0), float32(0)}},
	{"int_value", zigzag, []any{int64(0), 0, int32(0), int16(0), int8(0)}},
	{"uint_value", varint, []any{uint64(0), uint(0), uint32(0), uint16(0), uint8(0), uintptr(0)}},
	{"number_value", varint, []any{json.Number("")}},
	{"bytes_value", varint, []any{[]byte(nil)}},
	{"list_value", varint, []any{[]any(nil)}},
	{"object_value", varint, []any{map[string]any(nil)}},
}

// openValue makes m the message Value. An empty interface lies in memory as a
// generated oneof does: a word for its variant, and a pointer to the value.
func (b *builder) openValue(m *message) error {
	m.name = "Value"
	kind := &oneof{name: "kind", conversions: b.conversions}
	for i, member := range openKinds {
		read := reflect.TypeOf(member.types[0])
		if read.Kind() == reflect.String {
			read = reflect.TypeFor[string]() // a number is its text here, and not a Value again
		}
		v, err := b.value(read, options{encoding: member.encoding})
		if err != nil {
			return err
		}
		for j, sample := range member.types {
			v.typ = mem.TypeOf(reflect.TypeOf(sample))
			f := &field{
				name: member.name, number: protowire.Number(i + 1), holder: m.typ, label: boxed, value: v,
				oneof: kind, variant: variant{word: v.typ.ID, box: v.typ, unread: j > 0},
			}
			if read.Kind() == reflect.Map {
				f.variant.box = nil
			}
			kind.members = append(kind.members, f)
		}
	}
	m.fields = append(m.fields, kind.members...)
	return nil
}
