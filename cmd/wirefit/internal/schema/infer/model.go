package infer

import (
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
)

// A modelBuilder turns what was observed into a model.
type modelBuilder struct {
	resolver
	structs map[*record]*schema.Struct

	// forHarness builds the model for the private copy that bench measures. It differs only
	// in an unusual root, and in lists and maps that are missing or null at times.
	forHarness bool
}

// model requires that the inference is finished.
func (in *Inference) model(forHarness bool) *schema.Model {
	b := modelBuilder{resolver: resolver{records: map[*object]*record{}}, structs: map[*record]*schema.Struct{}, forHarness: forHarness}
	root := b.root(&in.root)
	if !forHarness { // the harness takes any root, since it wraps one that is not a struct
		b.adaptRoot(root)
	}
	order, uses := findUses(root)
	for r, name := range typeNames(root, in.name, order, uses) {
		b.structs[r] = &schema.Struct{Declaration: schema.Declaration{GoName: name}}
	}
	for _, r := range order {
		numbers := fieldNumbers(r)
		for _, m := range r.members {
			b.structs[r].Fields = append(b.structs[r].Fields, b.field(m, numbers[m]))
		}
	}
	return &schema.Model{Name: in.name, Root: b.value(root), Hints: b.hints}
}

// adaptRoot replaces the types that wirefit/proto can write only in a field of a struct: a
// message that may be null, and a time that JSON has as a string.
func (b *modelBuilder) adaptRoot(root *shape) {
	leaf, path := root, jsonwalk.Root
	for ; leaf.elem != nil; leaf = leaf.elem {
		path += map[kind]string{listKind: jsonwalk.Element, mapKind: jsonwalk.AnyKey}[leaf.kind]
	}
	switch {
	case leaf.kind == timeKind && (leaf == root || leaf.nullable):
		leaf.kind = stringKind
	case leaf == root && leaf.kind == recordKind:
		leaf.nullable = false
	case leaf.nullable && leaf.kind == recordKind:
		leaf.kind, leaf.record = rawKind, nil
		b.hint(path, "kept as raw JSON, since only a field of a struct can hold a message that may be null")
	}
}

// field adds a pointer where an unset field would otherwise have two meanings.
func (b *modelBuilder) field(m *member, number int) *schema.Field {
	f := &schema.Field{Key: m.key, Number: number, Type: b.base(m.shape), Remark: remark(m)}
	switch {
	case m.optional:
		f.Unset = schema.Missing
	case m.nullable, m.holdsNull():
		f.Unset = schema.Null
	default:
		return f
	}
	switch {
	case b.forHarness && m.elem != nil:
		f.Type = collectionForHarness(m, f.Type)
	case !m.holdsNull() && (m.elem == nil || m.empty || m.optional && m.nullable):
		f.Type = schema.PointerTo(f.Type)
	}
	return f
}

// collectionForHarness returns the type of a list or a map that is missing or null at times.
// It avoids a pointer where it can: behind one, msgp cannot take a map and turns [] into
// null, and easyjson turns {} into null.
func collectionForHarness(m *member, t *schema.Type) *schema.Type {
	switch alwaysEmpty := m.elem.unseen() && !m.elem.nullable; {
	case !m.optional || !m.empty: // only Protobuf could need a pointer
		return t
	case alwaysEmpty && m.nullable: // not raw JSON, in which jsoniter and easyjson drop null
		return &schema.Type{Kind: schema.Open}
	case alwaysEmpty: // not any, in which vmihailenco's omitempty drops [] and {}
		return &schema.Type{Kind: schema.Raw}
	}
	return schema.PointerTo(t)
}

// value returns the type of the root, or of what a list or a map holds.
func (b *modelBuilder) value(s *shape) *schema.Type {
	if s.nullable && s.elem == nil && !s.holdsNull() {
		return schema.PointerTo(b.base(s))
	}
	return b.base(s)
}

// holdsNull reports whether null is among the values of the type itself.
func (s *shape) holdsNull() bool { return s.kind == openKind || s.isRaw() }

// A long number is raw JSON and not a json.Number, which easyjson writes as a string and
// json v2 refuses outside the standard library.
var leafTypes = map[kind]schema.Type{
	openKind:    {Kind: schema.Open},
	rawKind:     {Kind: schema.Raw},
	boolKind:    {Kind: schema.Scalar, Basic: reflect.Bool},
	intKind:     {Kind: schema.Scalar, Basic: reflect.Int64},
	uintKind:    {Kind: schema.Scalar, Basic: reflect.Uint64},
	floatKind:   {Kind: schema.Scalar, Basic: reflect.Float64},
	decimalKind: {Kind: schema.Raw, Basic: reflect.String},
	stringKind:  {Kind: schema.Scalar, Basic: reflect.String},
	timeKind:    {Kind: schema.Time},
}

func (b *modelBuilder) base(s *shape) *schema.Type {
	switch s.kind {
	case listKind:
		return &schema.Type{Kind: schema.List, Elem: b.value(s.elem)}
	case mapKind:
		return &schema.Type{Kind: schema.Map, Key: new(leafTypes[stringKind]), Elem: b.value(s.elem)}
	case recordKind:
		return &schema.Type{Kind: schema.Record, Struct: b.structs[s.record]}
	}
	return new(leafTypes[s.kind])
}

// remark explains a type that is vaguer than a reader would expect.
func remark(m *member) string {
	s := m.shape
	for s.elem != nil {
		s = s.elem
	}
	switch {
	case s.unseen() && s.kind == rawKind:
		return schema.NeverSeen + "; raw to tell null from missing"
	case s.unseen():
		return schema.NeverSeen
	case s.kind == decimalKind, s.kind == rawKind && s.digits:
		return kindNames(s.seen) + "; raw to keep every digit"
	case s.kind == openKind, s.kind == rawKind:
		return kindNames(s.seen)
	}
	return ""
}

func kindNames(seen traits) string {
	var names []string
	for i, name := range []string{"bool", "number", "string", "array", "object"} {
		if seen.has(sawBool << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}
