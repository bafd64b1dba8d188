package bridge

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// options are the parts of a tag that apply to the values within a field.
type options = prototag.Options

// addTaggedFields finds the field that each number of a struct's message belongs to. It checks
// nothing, since the library has taken the type.
func (v *view) addTaggedFields(n *node, s *types.Struct, path []*types.Var) {
	for i := range s.NumFields() {
		declared := s.Field(i)
		f := newField(n, append(slices.Clip(path), declared), s.Tag(i))
		if tags, ok := v.tags[declared.Origin()]; ok {
			f.tags = tags
		}
		_, tagged := f.tags.Lookup("protobuf")
		var err error
		switch f.proto, err = prototag.Parse(f.tags); {
		case prototag.Hidden(f.tags):
		case declared.Embedded() && !tagged && gotype.PromotesFields(declared.Type()):
			v.addTaggedFields(n, structOf(declared.Type()), f.path)
		case err != nil:
		case f.proto.Unknown:
			f.node, n.unknown = v.node(declared.Type(), n, f), f
		default:
			f.node = v.node(declared.Type(), n, f)
			n.fields = append(n.fields, f)
		}
	}
}

func newTaggedView(root types.Type, name string, tags map[*types.Var]reflect.StructTag) *view {
	v := &view{tags: tags, byType: map[string]*node{}, building: map[*node]int{}}
	v.root = v.node(root, nil, &field{name: name, label: name})
	return v
}

// useText converts a type by its text methods, if it has them and the tags give it no other form.
func (v *view) useText(n *node, formless bool) bool {
	used := !v.mirrored && formless && gotype.HasMethod(n.typ, "MarshalText") && gotype.HasMethod(n.typ, "UnmarshalText")
	if used {
		n.kind = textKind
	}
	return used
}
