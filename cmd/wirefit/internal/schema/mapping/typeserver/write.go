package typeserver

import (
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"
)

// write encodes a value, and of each struct in it only the fields that it has. Protobuf leaves
// the others out by itself. JSON and MessagePack would write their zeros, so that a reader
// might fail on a field that is not being tested; they get structs without those fields.
func (s *server) write(n *node, f Format, value any) ([]byte, error) {
	return codecs[f].marshal(s.makePart(n, f, value).Addr().Interface())
}

// isDivisible reports whether n leads to a struct whose fields the codec itself writes.
func (s *server) isDivisible(n *node, f Format) bool {
	for seen := map[*node]bool{}; f != Proto && n.Class == Plain && !n.Methods[f] && !seen[n]; n = s.nodes[n.Elem] {
		switch seen[n] = true; n.Kind {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		default:
			return n.Kind == reflect.Struct
		}
	}
	return false
}

// makePart is like make, but with other types in place of the divisible ones.
func (s *server) makePart(n *node, f Format, value any) reflect.Value {
	if value == nil || !s.isDivisible(n, f) {
		return s.make(n, value)
	}
	elem := s.nodes[n.Elem]
	if n.Kind == reflect.Pointer {
		return addressable(s.makePart(elem, f, value).Addr())
	}
	switch value := value.(type) {
	case Struct:
		return s.makeStruct(n, f, value)
	case []Entry:
		entries := reflect.MakeMap(reflect.MapOf(n.reflect.Key(), reflect.TypeFor[any]()))
		for _, entry := range value {
			entries.SetMapIndex(s.make(s.nodes[n.Key], entry.Key), s.makePart(elem, f, entry.Value))
		}
		return addressable(entries)
	}
	var items []any
	for _, item := range value.([]any) {
		items = append(items, s.makePart(elem, f, item).Addr().Interface())
	}
	return reflect.ValueOf(&items).Elem()
}

// makeStruct gives each field its own name and tag, so that the codec's rules still apply.
func (s *server) makeStruct(n *node, f Format, value Struct) reflect.Value {
	if f == Msgpack && slices.ContainsFunc(n.Fields, func(field Field) bool { return field.Place > 0 }) {
		return s.makeArray(n, value)
	}
	var fields []reflect.StructField
	var values []reflect.Value
	for _, i := range slices.Sorted(maps.Keys(value)) {
		if field := n.Fields[i]; field.Keys[f] != "" {
			name := n.fields[i].Go.Name
			if !token.IsExported(name) || slices.ContainsFunc(fields, func(sf reflect.StructField) bool { return sf.Name == name }) {
				name = fmt.Sprint("Field", i) // then a tag names it
			}
			held := s.makePart(s.nodes[field.Type], f, value[i])
			fields, values = append(fields, reflect.StructField{Name: name, Type: held.Type(), Tag: field.Tag}), append(values, held)
		}
	}
	v := reflect.New(reflect.StructOf(fields)).Elem()
	for i, held := range values {
		v.Field(i).Set(held)
	}
	return v
}

// makeArray has nil in the places of the fields that the value lacks.
func (s *server) makeArray(n *node, value Struct) reflect.Value {
	var items []any
	for i, field := range n.Fields {
		items = append(items, make([]any, max(0, field.Place-len(items)))...)
		if held, ok := value[i]; ok && field.Place > 0 {
			items[field.Place-1] = s.makePart(s.nodes[field.Type], Msgpack, held).Addr().Interface()
		}
	}
	return reflect.ValueOf(&items).Elem()
}
