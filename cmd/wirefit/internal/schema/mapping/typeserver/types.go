package typeserver

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A node is a Type with what it describes.
type node struct {
	Type
	index   int
	reflect reflect.Type
	fields  []typeinfo.Field // beside Type.Fields
}

var mappings = func() (all [formats]adapt.Mapping) {
	for f, adapter := range [formats]adapt.Adapter{Proto: adapt.Protobuf, JSON: adapt.JSON, Msgpack: adapt.MessagePack} {
		_, all[f] = adapter(nil, adapt.Options{})
	}
	return all
}()

var builtIn = map[reflect.Type]Class{
	reflect.TypeFor[time.Time](): Time, reflect.TypeFor[time.Duration](): Duration,
	reflect.TypeFor[json.Number](): Number, reflect.TypeFor[json.RawMessage](): Raw,
}

func (s *server) list() (types []Type) {
	for _, n := range s.nodes {
		if n.Class == Opaque {
			n.Samples = samples(n.reflect)
		}
		types = append(types, n.Type)
	}
	return types
}

// node asks the codecs about t and all that it holds, unless it has already.
func (s *server) node(t reflect.Type) *node {
	if n := s.byType[t]; n != nil {
		return n
	}
	n := &node{Type: Type{Name: t.String(), Kind: t.Kind(), Class: builtIn[t]}, index: len(s.nodes), reflect: t}
	s.nodes, s.byType[t] = append(s.nodes, n), n
	if reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 {
		n.Bits = t.Bits()
	}
	switch {
	case n.Class != Plain:
	case t.Kind() == reflect.Pointer:
		n.Elem = s.node(t.Elem()).index
	case t.Kind() == reflect.Struct && t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null"):
		n.Class, n.Elem = Null, s.node(t.Field(0).Type).index
	default:
		s.fill(n, t)
	}
	return n
}

func (s *server) fill(n *node, t reflect.Type) {
	var forms [formats]adapt.Form
	for f, mapping := range mappings {
		forms[f] = mapping.Form(t)
		n.Methods[f] = forms[f].Strategy != adapt.ByKind
	}
	// JSON's form ignores methods, and MessagePack's those that only write.
	n.OwnJSON = typeinfo.HasJSONMethods(t)
	n.Methods[JSON] = n.OwnJSON || typeinfo.MarshalText.On(t) || typeinfo.UnmarshalText.On(t)
	n.Methods[Msgpack] = n.Methods[Msgpack] || t.Kind() != reflect.Interface && slices.ContainsFunc(
		[]typeinfo.Method{typeinfo.MarshalMsgpack, typeinfo.MarshalBinary, typeinfo.MarshalText},
		func(m typeinfo.Method) bool {
			return m.On(t) && !m.Misses(t, func(reflect.StructField) bool { return false })
		})

	switch kind := t.Kind(); {
	case forms[Proto].Strategy == adapt.ByOwnMethods:
		n.Class, forms[Proto].Fields = Generated, forms[JSON].Fields // whose tags have the numbers
		s.addFields(n, forms)
	case forms[Proto].Strategy == adapt.ByText, !hasEncoding(t):
		n.Class = Opaque
	case kind == reflect.Struct:
		if s.addFields(n, forms); n.Fields == nil && t.Size() > 0 && n.Methods != [formats]bool{} {
			n.Class = Opaque
		}
	case kind == reflect.Map:
		n.Key, n.Elem = s.node(t.Key()).index, s.node(t.Elem()).index
	case kind == reflect.Slice || kind == reflect.Array:
		if n.Elem = s.node(t.Elem()).index; forms[Proto].Bytes {
			n.Class = Bytes
		}
		if kind == reflect.Array {
			n.Len = t.Len()
		}
	}
}

func hasEncoding(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return false
	case reflect.Interface:
		return t.NumMethod() == 0
	}
	return true
}

// addFields joins the fields of all formats, in the order of their declaration.
func (s *server) addFields(n *node, forms [formats]adapt.Form) {
	order := func(a, b typeinfo.Field) int { return slices.Compare(a.Index(), b.Index()) }
	for _, form := range forms {
		n.fields = append(n.fields, form.Fields...)
	}
	slices.SortFunc(n.fields, order)
	n.fields = slices.CompactFunc(n.fields, func(a, b typeinfo.Field) bool { return order(a, b) == 0 })
	for _, declared := range n.fields {
		field := Field{Tag: declared.Go.Tag, Type: s.node(declared.Go.Type).index}
		for _, outer := range declared.Within {
			field.Path = append(field.Path, outer.Name)
		}
		field.Path = append(field.Path, declared.Go.Name)
		n.Fields = append(n.Fields, field)
	}
	for f, form := range forms {
		for i, declared := range form.Fields {
			at, _ := slices.BinarySearchFunc(n.fields, declared, order)
			field := &n.Fields[at]
			if field.Keys[f] = declared.Name; form.Places != nil {
				field.Place = form.Places[i]
			}
			if tag, err := prototag.Parse(field.Tag); Format(f) == Proto && err == nil {
				field.Number = int(tag.Number)
			}
		}
	}
}
