package infer

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
)

// Blueprint ends the inference, and returns a type for all three formats. Unlike that of
// [Schema.Go], it is spelled for the data and not for the least of the libraries.
//
// If previous is not nil, an object is a map or a struct as it was there, unless the
// options say otherwise, and types are shared as they were.
func (in *Inference) Blueprint(previous *schema.Blueprint) (*schema.Blueprint, error) {
	var old *schema.Type
	if previous != nil {
		old = previous.Root
	}
	g := guide{first: map[*schema.Struct]*object{}}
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
		d[r] = &schema.Struct{Declaration: schema.Declaration{GoName: name}}
	}
	for _, r := range order {
		numbers := fieldNumbers(r)
		for _, m := range r.members {
			d[r].Fields = append(d[r].Fields, d.field(m, numbers[m]))
		}
	}
	b := &schema.Blueprint{Name: s.name, Root: d.value(s.root)}
	for _, hint := range s.Hints {
		b.Hints = append(b.Hints, schema.Note(hint))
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
type drafter map[*record]*schema.Struct

// field adds a pointer where one state, unset, would else have two meanings.
func (d drafter) field(m *member, number int) *schema.Field {
	f := &schema.Field{Key: m.key, Number: number, Type: d.base(m.shape), Remark: remark(m)}
	switch {
	case m.optional:
		f.Unset = schema.Missing
	case m.nullable, m.holdsNull():
		f.Unset = schema.Null
	default:
		return f
	}
	if !m.holdsNull() && (m.elem == nil || m.empty || m.optional && m.nullable) {
		f.Type = schema.PointerTo(f.Type)
	}
	return f
}

// value returns the type of the root, or of what a list or a map holds.
func (d drafter) value(s *shape) *schema.Type {
	if s.nullable && s.elem == nil && !s.holdsNull() {
		return schema.PointerTo(d.base(s))
	}
	return d.base(s)
}

// holdsNull reports whether null is among the values of the type itself.
func (s *shape) holdsNull() bool { return s.kind == openKind || s.isRaw() }

var leafTypes = map[kind]schema.Type{
	openKind: {Kind: schema.Open}, timeKind: {Kind: schema.Time},
	rawKind: {Kind: schema.Raw}, decimalKind: {Kind: schema.Raw, Basic: "string"},
}

func (d drafter) base(s *shape) *schema.Type {
	switch s.kind {
	case listKind:
		return &schema.Type{Kind: schema.List, Elem: d.value(s.elem)}
	case mapKind:
		return &schema.Type{Kind: schema.Map, Key: d.base(&shape{kind: stringKind}), Elem: d.value(s.elem)}
	case recordKind:
		return &schema.Type{Kind: schema.Record, Struct: d[s.record]}
	}
	if leaf, ok := leafTypes[s.kind]; ok {
		return &leaf
	}
	return &schema.Type{Kind: schema.Scalar, Basic: goTypes[s.kind]}
}
