package proto

import (
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

func isOpen(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// openValue makes m the message Value. An empty interface has the memory layout
// of a generated oneof: a word for its variant, and a pointer to the value.
func (b *builder) openValue(m *message) error {
	m.name = "Value"
	kind := &oneof{name: "kind", conversions: b.conversions}
	for i, member := range prototag.OpenMembers {
		read := member.Types[0]
		if read.Kind() == reflect.String {
			read = reflect.TypeFor[string]() // a number is its text here, and not a Value again
		}
		v, err := b.value(read, options{Encoding: member.Encoding})
		if err != nil {
			return err
		}
		for j, t := range member.Types {
			v.typ = mem.TypeOf(t)
			f := &field{
				name: member.Name, number: protowire.Number(i + 1), holder: m.typ, label: boxed, value: v,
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
