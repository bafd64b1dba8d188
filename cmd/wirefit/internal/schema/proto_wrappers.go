package schema

import (
	"encoding/json"
	"reflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// nullNumber is that of the field which tells a nil list or map from an empty one.
const nullNumber = 2

// openFields returns the members of the message Value.
func openFields() (fields []*Field) {
	for i, member := range prototag.OpenMembers {
		t := &Type{Kind: Scalar, Basic: member.Types[0].Kind(), Encoding: member.Encoding}
		switch member.Types[0] {
		case reflect.TypeFor[json.Number]():
			t.Kind = Raw
		case reflect.TypeFor[[]byte]():
			t = &Type{Kind: Bytes}
		case reflect.TypeFor[[]any]():
			t = &Type{Kind: List, Elem: &Type{Kind: Open}}
		case reflect.TypeFor[map[string]any]():
			t = &Type{Kind: Map, Key: &Type{Kind: Scalar, Basic: reflect.String}, Elem: &Type{Kind: Open}}
		}
		fields = append(fields, &Field{
			Name: member.Name, Key: protoprint.DefaultJSONName(member.Name), Number: i + 1, Type: PointerTo(t), Unset: Missing, Oneof: "kind",
		})
	}
	return fields
}

// declareWrapper returns the name of the message that holds a t, and declares it if it is new.
func (p protoFile) declareWrapper(t *Type) string {
	id, root := t.signature(), p.model.Root
	if root.Kind != Record && (root.Name != "" || root.IsMessage()) && id == root.signature() { // only these roots can hold themselves
		return p.model.rootName()
	}
	return p.Declare(id, func() string {
		if name := p.model.wrappers[id]; name != "" {
			return name
		}
		return p.Names.Claim(wrapperName(t))
	}, func() protoprint.Declaration { return p.wrapper(t) })
}

// wrapperName names a wrapper after what it holds.
func wrapperName(t *Type) string {
	switch word := kinds[t.Kind].message; {
	case t.Name != "":
		return messageName(t.Name)
	case t.declaration() != nil:
		return protoprint.TypeName(t.declaration().Name)
	case t.Kind == List:
		return wrapperName(t.element()) + word
	case t.Kind == Map:
		return wrapperName(t.Key) + wrapperName(t.element()) + word
	case t.Kind == Pointer:
		return word + wrapperName(t.Elem)
	case word != "":
		return word
	}
	return protoprint.TypeName(t.protoKind().String())
}

func (p protoFile) wrapper(t *Type) protoprint.Declaration {
	d := protoprint.Declaration{Doc: marks.Unwrap.String()}
	only := &Field{Name: "value", Key: "value", Number: 1, Type: t}
	switch {
	case t.IsMessage():
		d.Fields = p.fields(openFields()...)
	case t.isCollection():
		only.Name, only.Key = "values", "values"
		d.Fields = append(p.fields(only), protoprint.Field{Name: "null", Number: nullNumber, Type: "bool"})
	case t.Kind == Pointer:
		only.Unset = Missing
		fallthrough
	default:
		d.Fields = p.fields(only)
	}
	return d
}
