package schema

import (
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// nullNumber is that of the field which tells a nil list or map from an empty one.
const nullNumber = 2

// openFields returns the members of the message Value, as wirefit/proto has them.
func openFields() []*Field {
	scalar := func(basic string) *Type { return &Type{Kind: Scalar, Basic: basic} }
	fields := []*Field{
		{Name: "bool_value", Type: scalar("bool")},
		{Name: "string_value", Type: scalar("string")},
		{Name: "double_value", Type: scalar("float64")},
		{Name: "int_value", Type: &Type{Kind: Scalar, Basic: "int64", Encoding: "zigzag"}},
		{Name: "uint_value", Type: scalar("uint64")},
		{Name: "number_value", Type: &Type{Kind: Raw, Basic: "string"}},
		{Name: "bytes_value", Type: &Type{Kind: Bytes}},
		{Name: "list_value", Type: &Type{Kind: List, Elem: &Type{Kind: Open}}},
		{Name: "object_value", Type: &Type{Kind: Map, Key: scalar("string"), Elem: &Type{Kind: Open}}},
	}
	for i, f := range fields {
		f.Key, f.Number, f.Type, f.Unset, f.Oneof = defaultKey(f.Name), i+1, PointerTo(f.Type), Missing, "kind"
	}
	return fields
}

// wrapper returns the name of the message that stands for t, and has it written if
// it is new.
func (p *protoFile) wrapper(t *Type) string {
	id := t.signature()
	if p.named[id] == "" {
		name := p.wrappers[id]
		if name == "" {
			name = p.taken.Claim(wrapperName(t))
		}
		p.named[id], p.pending = name, append(p.pending, func() { p.addWrapper(t, name) })
	}
	return p.named[id]
}

// wrapperName names a wrapper after what it holds.
func wrapperName(t *Type) string {
	switch {
	case t.Name != "":
		return messageName(t.Name)
	case t.declaration() != nil:
		return naming.Pascal(t.declaration().Name)
	case t.Kind == Raw:
		return "JSON"
	case t.Kind == List:
		return wrapperName(t.element()) + "List"
	case t.Kind == Map:
		return wrapperName(t.Key) + wrapperName(t.element()) + "Map"
	case t.Kind == Pointer:
		return "Nullable" + wrapperName(t.Elem)
	case t.IsMessage():
		return kindNames[t.Kind]
	}
	return naming.Pascal(t.protoKind().String())
}

func (p *protoFile) addWrapper(t *Type, name string) {
	only := &Field{Name: "value", Key: "value", Number: 1, Type: t}
	var lines []string
	switch {
	case t.IsMessage():
		lines = p.oneofLines("kind", openFields())
	case t.isCollection():
		only.Name, only.Key = "values", "values"
		lines = append(p.fieldLines(only), fmt.Sprintf("bool null = %d;", nullNumber))
	case t.Kind == Pointer:
		only.Unset = Missing
		fallthrough
	default:
		lines = p.fieldLines(only)
	}
	p.add(name, marks.Unwrap.String(), "message", lines)
}
