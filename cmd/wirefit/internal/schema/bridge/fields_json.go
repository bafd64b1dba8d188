package bridge

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func (v *view) addJSONFields(n *node) {
	names := protoprint.NewScope(naming.GeneratedMethods...)
	n.fields = jsonFields(n)
	for _, f := range n.fields {
		f.node = v.node(f.path[len(f.path)-1].Type(), n, f)
		f.name = names.Claim(exported(f.name))
	}
	if len(n.fields) == 0 && gotype.HasOnlyUnexported(structOf(n.typ)) {
		v.faithful = false
	}
}

// adaptFields makes the changes by which a mirror's fields give the same JSON.
func (v *view) adaptFields(fields []*field) {
	for _, f := range fields {
		if slices.ContainsFunc(f.chain(), (*node).isMarshaled) {
			// It does not apply to a type with methods, but would apply to the string that replaces it.
			f.jsonOptions = slices.DeleteFunc(f.jsonOptions, func(o string) bool { return o == "string" })
		}
		if f.behindPointer() || f.has("omitzero") && f.kind != timeKind && f.kind != pointerKind && gotype.HasMethod(f.typ, "IsZero") {
			v.faithful = false
		}
		if f.behindPointer() && !f.showsAbsence() {
			f.node = &node{kind: promotedKind, typ: f.typ, elem: f.node}
		}
	}
}

func (f *field) has(option string) bool { return slices.Contains(f.jsonOptions, option) }

func (f *field) behindPointer() bool {
	return slices.ContainsFunc(f.path, func(v *types.Var) bool { return v != f.path[len(f.path)-1] && pointee(v.Type()) != nil })
}

// showsAbsence reports whether JSON cannot tell f's zero from a nil embedded
// pointer on the way to it, or f is nil for both.
func (f *field) showsAbsence() bool {
	switch f.kind {
	case pointerKind, openKind:
		return true
	case scalarKind, bytesKind, rawKind, sliceKind, mapKind:
		return f.has("omitempty")
	}
	return false
}

// A declaredField is a field as go/types has it.
type declaredField struct {
	*types.Var
	tags reflect.StructTag
}

// jsonFields returns the fields that encoding/json sees in a struct, without their nodes.
func jsonFields(owner *node) (fields []*field) {
	structs := map[string]*types.Struct{identity(owner.typ): structOf(owner.typ)}
	members := func(id string) (all []typeinfo.Member[string, declaredField]) {
		for i := range structs[id].NumFields() {
			f := declaredField{structs[id].Field(i), reflect.StructTag(structs[id].Tag(i))}
			m := typeinfo.Member[string, declaredField]{Field: f, GoName: f.Name(), Exported: f.Exported()}
			if inner := cmp.Or(pointee(f.Type()), f.Type()); f.Embedded() && structOf(inner) != nil {
				m.Embeds = identity(inner)
				structs[m.Embeds] = structOf(inner)
			}
			all = append(all, m)
		}
		return all
	}
	for _, visible := range typeinfo.VisibleFields(identity(owner.typ), members, declaredField.jsonName) {
		var path []*types.Var
		for _, outer := range visible.Within {
			path = append(path, outer.Var)
		}
		f := newField(owner, append(path, visible.Field.Var), string(visible.Field.tags))
		f.jsonKey, f.jsonOptions = visible.Name, strings.Split(f.tags.Get("json"), ",")[1:]
		fields = append(fields, f)
	}
	return fields
}

func (f declaredField) jsonName() (name string, hidden bool) {
	tag := f.tags.Get("json")
	if name, _, _ = strings.Cut(tag, ","); name != "-" && !naming.FitsTag(name) {
		name = ""
	}
	return name, tag == "-"
}

// numberFields gives each field of a mirror its tag. It keeps what the user's own
// tag says, as far as that is valid there, and hands out the lowest free numbers.
func numberFields(fields []*field) {
	taken := map[protowire.Number]bool{}
	for _, f := range fields {
		own, err := prototag.Parse(f.tags)
		if err != nil || own.Unknown || taken[own.Number] {
			continue
		}
		taken[own.Number] = true
		f.proto = prototag.Tag{Number: own.Number, Options: options{Nullable: own.Nullable}}
		if f.kind == pointerKind {
			f.proto.Oneof = own.Oneof
		}
		if chain := f.chain(); chain[len(chain)-1].takes(own.Encoding) {
			f.proto.Encoding = own.Encoding
		}
	}
	next := protowire.MinValidNumber
	for _, f := range fields {
		if f.proto.Number != 0 {
			continue
		}
		for taken[next] || prototag.IsReserved(next) {
			next++
		}
		taken[next] = true
		f.mayBeNull = slices.ContainsFunc(f.chain(), (*node).holdsMessagePointers)
		f.proto = prototag.Tag{Number: next, Options: options{Nullable: f.mayBeNull}}
	}
}

// takes reports whether n is an integer to which zigzag or fixed applies.
func (n *node) takes(e prototag.Encoding) bool {
	return n.kind == scalarKind && prototag.ProtoKind(n.basic(), e) != 0
}

// holdsMessagePointers reports whether n is a collection in which a nil takes the
// option nullable.
func (n *node) holdsMessagePointers() bool {
	return n.isCollection() && n.elem.kind == pointerKind && n.elem.elem.isMessage()
}
