package schema

import (
	"github.com/wirefit/wirefit/internal/tool/blueprint"
	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
)

// Blueprint ends the inference, and returns a type for all three formats. Unlike that of
// [Schema.Go], it is spelled for the data and not for the least of the libraries.
//
// If previous is not nil, an object is a map or a struct as it was there, unless the
// options say otherwise, and types are shared as they were.
func (in *Inference) Blueprint(previous *blueprint.Blueprint) (*blueprint.Blueprint, error) {
	var old *blueprint.Type
	if previous != nil {
		old = previous.Root
	}
	g := guide{first: map[*blueprint.Struct]*object{}}
	g.steer(&in.root, old)
	in.alike = g.alike
	s, err := in.resolve(true)
	if err != nil {
		return nil, err
	}
	s.fitRoot()
	order, uses := findUses(s.root)
	d := drafter{}
	for r, name := range s.typeNames(order, uses) {
		d[r] = &blueprint.Struct{Declaration: blueprint.Declaration{GoName: name}}
	}
	for _, r := range order {
		numbers := fieldNumbers(r)
		for _, m := range r.members {
			d[r].Fields = append(d[r].Fields, d.field(m, numbers[m]))
		}
	}
	b := &blueprint.Blueprint{Name: s.name, Root: d.value(s.root)}
	for _, hint := range s.Hints {
		b.Hints = append(b.Hints, blueprint.Note(hint))
	}
	return b, nil
}

// fitRoot makes do without what wirefit/proto needs a field and its tag for: a message
// that may be null, and a time that JSON has as a string.
func (s *Schema) fitRoot() {
	leaf, path := s.root, jsonwalk.Root
	for ; leaf.elem != nil; leaf = leaf.elem {
		path += map[kind]string{listKind: jsonwalk.Element, mapKind: jsonwalk.AnyKey}[leaf.kind]
	}
	switch {
	case leaf.kind == timeKind && (leaf == s.root || leaf.nullable):
		leaf.kind = stringKind
	case leaf == s.root && leaf.kind == recordKind:
		leaf.nullable = false
	case leaf.nullable && leaf.kind == recordKind:
		leaf.kind, leaf.record = rawKind, nil
		s.Hints = append(s.Hints, Hint{path, "kept as raw JSON, since only a field of a struct can hold a message that may be null"})
	}
}

// A drafter turns shapes into the types of a blueprint.
type drafter map[*record]*blueprint.Struct

// field adds a pointer where one state, unset, would else have two meanings.
func (d drafter) field(m *member, number int) *blueprint.Field {
	f := &blueprint.Field{Key: m.key, Number: number, Type: d.base(m.shape), Remark: remark(m)}
	switch {
	case m.optional:
		f.Unset = blueprint.Missing
	case m.nullable, m.holdsNull():
		f.Unset = blueprint.Null
	default:
		return f
	}
	if !m.holdsNull() && (m.elem == nil || m.empty || m.optional && m.nullable) {
		f.Type = blueprint.PointerTo(f.Type)
	}
	return f
}

// value returns the type of the root, or of what a list or a map holds.
func (d drafter) value(s *shape) *blueprint.Type {
	if s.nullable && s.elem == nil && !s.holdsNull() {
		return blueprint.PointerTo(d.base(s))
	}
	return d.base(s)
}

// holdsNull reports whether null is among the values of the type itself.
func (s *shape) holdsNull() bool { return s.kind == openKind || s.isRaw() }

var leafTypes = map[kind]blueprint.Type{
	openKind: {Kind: blueprint.Open}, timeKind: {Kind: blueprint.Time},
	rawKind: {Kind: blueprint.Raw}, decimalKind: {Kind: blueprint.Raw, Basic: "string"},
}

func (d drafter) base(s *shape) *blueprint.Type {
	switch s.kind {
	case listKind:
		return &blueprint.Type{Kind: blueprint.List, Elem: d.value(s.elem)}
	case mapKind:
		return &blueprint.Type{Kind: blueprint.Map, Key: d.base(&shape{kind: stringKind}), Elem: d.value(s.elem)}
	case recordKind:
		return &blueprint.Type{Kind: blueprint.Record, Struct: d[s.record]}
	}
	if leaf, ok := leafTypes[s.kind]; ok {
		return &leaf
	}
	return &blueprint.Type{Kind: blueprint.Scalar, Basic: goTypes[s.kind]}
}
