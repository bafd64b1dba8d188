package numbering

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// Tags must be written before the library can run on a type, so this file asks of go/types
// what proto/model_plain.go and proto/text.go ask of reflect. TestTag in package cli compares the answers.

// A shape is what the library makes of a type.
type shape uint8

const (
	unmappedShape shape = iota
	scalarShape
	bytesShape
	textShape

	optionalShape // a pointer or an sql.Null type
	listShape
	mapShape

	// These are messages.
	structShape
	generatedShape
	timeShape
	durationShape
	openShape
)

var standardShapes = map[string]shape{"time.Time": timeShape, "time.Duration": durationShape, "encoding/json.Number": openShape}

// shapeOf also returns what an optional, a list or a map holds.
func (p *plan) shapeOf(t types.Type) (shape, types.Type) {
	if s, ok := standardShapes[gotype.FullName(t)]; ok {
		return s, nil
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		switch numbered, unnumbered := p.countFields(u); {
		case gotype.IsSQLNull(t):
			return optionalShape, u.Field(0).Type()
		case gotype.IsAnyGenerated(t):
			return generatedShape, nil
		case numbered == 0 && (unnumbered > 0 || gotype.HasOnlyUnexported(u)) && hasTextMethods(t):
			return textShape, nil
		case numbered+unnumbered > 0 || !gotype.HasOnlyUnexported(u):
			return structShape, nil
		}
	case *types.Pointer:
		return optionalShape, u.Elem()
	case *types.Map:
		return mapShape, u.Elem()
	case *types.Slice:
		if kindOf(u.Elem()) == reflect.Uint8 {
			return bytesShape, nil
		}
		return listShape, u.Elem()
	case *types.Interface:
		if u.Empty() {
			return openShape, nil
		}
	default:
		array, _ := u.(*types.Array)
		switch {
		case kindOf(t) != reflect.Invalid:
			return scalarShape, nil
		case array != nil && kindOf(array.Elem()) == reflect.Uint8:
			return bytesShape, nil
		case hasTextMethods(t):
			return textShape, nil
		}
	}
	return unmappedShape, nil
}

// kindOf returns the kind of a boolean, a real number or a string, and else Invalid.
func kindOf(t types.Type) reflect.Kind {
	basic, ok := t.Underlying().(*types.Basic)
	switch {
	case !ok:
	case basic.Kind() == types.String:
		return reflect.String
	case basic.Kind() <= types.Float64: // the two packages count alike up to here
		return reflect.Kind(basic.Kind())
	}
	return reflect.Invalid
}

// A member is a field as its struct declares it.
type member struct {
	*types.Var
	tags reflect.StructTag
}

func membersOf(s *types.Struct) []member {
	members := make([]member, s.NumFields())
	for i := range members {
		members[i] = member{s.Field(i), reflect.StructTag(s.Tag(i))}
	}
	return members
}

func structOf(t types.Type) *types.Struct {
	s, _ := t.Underlying().(*types.Struct)
	return s
}

func hasTag(tags reflect.StructTag) bool {
	_, ok := tags.Lookup("protobuf")
	return ok
}

// isNumbered reports whether a member that is not hidden has a tag, or is about to get one.
func (p *plan) isNumbered(m member) bool {
	return hasTag(m.tags) || p.fields[placeOf(p.user.Positions, m.Pos())] != nil
}

// isInlined reports whether the fields of a member that is not hidden are those of its parent.
func (p *plan) isInlined(m member) bool {
	return m.Embedded() && !p.isNumbered(m) && gotype.PromotesFields(m.Type())
}

// needsNumber applies to a member that is neither hidden nor inlined.
func (m member) needsNumber() bool {
	_, isPointer := m.Type().Underlying().(*types.Pointer)
	return m.Exported() || m.Embedded() && isPointer
}

// countFields returns how many fields of s have a number, and how many lack the one that they need.
func (p *plan) countFields(s *types.Struct) (numbered, unnumbered int) {
	for _, m := range membersOf(s) {
		switch {
		case prototag.Hidden(m.tags):
		case p.isNumbered(m):
			numbered++
		case p.isInlined(m):
			with, without := p.countFields(structOf(m.Type()))
			numbered, unnumbered = numbered+with, unnumbered+without
		case m.needsNumber():
			unnumbered++
		}
	}
	return numbered, unnumbered
}

// hasTextMethods counts the methods of an embedded field only if that field is all of t,
// and cannot be nil.
func hasTextMethods(t types.Type) bool {
	if !gotype.HasMethod(t, "MarshalText") || !gotype.HasMethod(t, "UnmarshalText") {
		return false
	}
	_, path, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalText")
	for _, i := range path[:len(path)-1] {
		members := membersOf(structOf(t))
		t = members[i].Type()
		if _, isPointer := t.Underlying().(*types.Pointer); isPointer || types.IsInterface(t) ||
			slices.ContainsFunc(slices.Delete(members, i, i+1), member.holdsData) {
			return false
		}
	}
	return true
}

func (m member) holdsData() bool {
	s := structOf(m.Type())
	return !prototag.Hidden(m.tags) && m.Name() != "_" && (s == nil || s.NumFields() > 0) &&
		!slices.Contains([]string{"sync.Mutex", "sync.RWMutex", "sync.Once"}, gotype.FullName(m.Type()))
}
