package guard

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// addFields gives a struct's node the fields that the binary format has. Each must be one that JSON has too.
func (g *Guard) addFields(n *node, fields []typeinfo.Field) {
	for _, f := range fields {
		name := fieldName(n.typ, f)
		if g.isTrusted(n.typ, f) {
			n.fields = append(n.fields, edge{name, f.Index(), g.node(f.Go.Type)})
		} else if g.inJSON(n.typ, f.Index()) {
			n.fields = append(n.fields, edge{name, f.Index(), g.fieldNode(f.Go)})
		} else if inner, ok := g.embeddedFields(f); ok {
			g.addFields(n, inner)
		} else if f.Go.Type.Size() > 0 && n.unsafe == "" {
			key := map[string]string{"msgpack": "msgpack", "proto": "protobuf"}[g.Format]
			n.field, n.culprit = name, f.Go.Type
			n.unsafe = fmt.Sprintf(`JSON hides or shadows it, and the format would not: tag it %s:"-", `+
				"use another type for HTTP, or list %v in Config.Trusted", key, n.typ)
		}
	}
}

func fieldName(t reflect.Type, f typeinfo.Field) string {
	var steps []string
	if t.Name() != "" {
		steps = append(steps, t.String())
	}
	for _, sf := range f.Within {
		steps = append(steps, sf.Name)
	}
	return strings.Join(append(steps, f.Go.Name), ".")
}

// isTrusted reports whether Config.Trusted covers a field of t. Trusting a struct covers
// the fields that it hides itself, but not those that a struct which embeds it shadows.
func (g *Guard) isTrusted(t reflect.Type, f typeinfo.Field) bool {
	for depth, sf := range f.Within {
		if inner := typeinfo.Indirect(sf.Type); g.Trusted[inner] && !g.inJSON(inner, f.Index()[depth+1:]) {
			return true
		}
	}
	return g.Trusted[t]
}

// inJSON reports whether JSON writes and reads the field at a path of the struct t.
func (g *Guard) inJSON(t reflect.Type, path []int) bool {
	return slices.ContainsFunc(g.JSON.Form(t).Fields, func(f typeinfo.Field) bool {
		index, inner := f.Index(), typeinfo.Indirect(f.Go.Type)
		if len(index) > len(path) || !slices.Equal(index, path[:len(index)]) {
			return false
		}
		return len(index) == len(path) || !typeinfo.HasJSONMethods(inner) && !hasTextMethod(inner) && g.inJSON(inner, path[len(index):])
	})
}

// embeddedFields returns the fields of an embedded struct that the binary format writes as
// one field. JSON may write them one by one.
func (g *Guard) embeddedFields(f typeinfo.Field) (fields []typeinfo.Field, ok bool) {
	t := typeinfo.Indirect(f.Go.Type)
	recurs := slices.ContainsFunc(f.Within, func(sf reflect.StructField) bool { return sf.Type == f.Go.Type })
	if !f.Go.Anonymous || t.Kind() != reflect.Struct || recurs {
		return nil, false
	}
	switch form := g.Binary.Form(t); {
	case form.Strategy == adapt.ByKind:
		fields = form.Fields
	case form.Strategy == adapt.ByOwnMethods && g.Format == "proto" && !typeinfo.IsOpaque(t):
		fields = numberedFields(t)
	default:
		return nil, false
	}
	for i := range fields {
		fields[i].Within = slices.Concat(f.Within, []reflect.StructField{f.Go}, fields[i].Within)
	}
	return fields, true
}

// numberedFields returns the fields that the methods of a generated message write.
func numberedFields(t reflect.Type) (fields []typeinfo.Field) {
	for sf := range t.Fields() {
		if tag := sf.Tag.Get("protobuf"); sf.IsExported() && (tag != "" && tag != "-" || sf.Tag.Get("protobuf_oneof") != "") {
			fields = append(fields, typeinfo.Field{Name: sf.Name, Go: sf})
		}
	}
	return fields
}

var errUnknownFields = errors.New("it has unknown fields, which JSON would leave out")

// keepOutUnknown refuses unknown fields in a legacy message, whose own methods would write them.
func keepOutUnknown(n *node) {
	sf, ok := n.typ.FieldByName("XXX_unrecognized")
	if !ok || len(sf.Index) > 1 || sf.Type.Kind() != reflect.Slice {
		return
	}
	n.checks[Outgoing] = func(v reflect.Value, _ *call) error {
		if v.Field(sf.Index[0]).Len() > 0 {
			return errUnknownFields
		}
		return nil
	}
}

var errOmitted = errors.New("JSON leaves it out, as its IsZero method asks, and the format would not")

// hasManyZeros is true of numbers and times, whose IsZero hides nothing.
func hasManyZeros(t reflect.Type) bool {
	_, number := reflect.PointerTo(t).MethodByName("Cmp")
	return number || t == timeType || wraps(t) && hasManyZeros(t.Field(0).Type)
}

// fieldNode returns the node for a field's type, unless omitzero lets a method hide the field.
func (g *Guard) fieldNode(sf reflect.StructField) *node {
	t, options := sf.Type, strings.Split(sf.Tag.Get("json"), ",")[1:]
	inner := typeinfo.Indirect(t)
	if !slices.Contains(options, "omitzero") || !typeinfo.HasIsZero(t) || hasManyZeros(inner) || g.Trusted[inner] {
		return g.node(t)
	}
	n, isZero := &node{typ: t, same: g.node(t)}, typeinfo.IsZero(t, true)
	n.checks[Outgoing] = func(v reflect.Value, _ *call) error {
		if held := reflect.Indirect(v); held.IsValid() && !held.IsZero() && isZero(mem.AddressOf(v)) {
			return errOmitted
		}
		return nil
	}
	return n
}
