package bridge

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// Mirror returns a file of package pkgName that declares, as rootName, a copy of
// the type as encoding/json sees it. The copy has no methods, imports only the
// standard library, and has a json and a protobuf tag on every field.
//
// Its root is always a struct: any other type goes in the field Value, with the
// key "value". Arrays other than of bytes become slices, a type with marshaling
// methods becomes a string or raw JSON, and a field behind an embedded pointer
// becomes a pointer. Faithful reports that nothing of the kind was needed, so
// that tags or a generator would give the user the same.
func (t *Type) Mirror(pkgName, rootName string) (src []byte, faithful bool, err error) {
	m, err := t.mirrorNamed(pkgName, rootName)
	if err != nil {
		return nil, false, err
	}
	model := schema.Model{Root: m.modelType(t.mirror.root, options{})}
	src, err = model.Go(schema.GoOptions{Package: pkgName, ForHarness: true})
	return src, t.mirror.faithful, err
}

// Wrapped reports whether the mirror holds the type in the field Value, so that
// its JSON is that of the type within {"value":...}.
func (t *Type) Wrapped() bool { return t.mirror.root.via == nil }

// HasRecursiveCollection reports whether the mirror has a type that holds itself
// without a struct between, such as type Tree map[string]Tree. easyjson's
// generator expands such a type until it runs out of memory.
func (t *Type) HasRecursiveCollection() bool {
	return slices.ContainsFunc(t.mirror.nodes, func(n *node) bool { return n.recursive })
}

func (t *Type) mirrorNamed(pkgName, rootName string) (*mirror, error) {
	if err := checkNames(pkgName, rootName); err != nil {
		return nil, err
	}
	return newMirror(t.mirror, rootName), t.mirror.err
}

func (f *field) jsonTag() string {
	parts := append([]string{f.jsonKey}, f.jsonOptions...)
	switch {
	case f.kind == promotedKind && !slices.Contains(f.jsonOptions, "omitempty"):
		parts = append(parts, "omitempty")
	case f.jsonKey == "-" && len(parts) == 1:
		return "-,"
	}
	return strings.Join(parts, ",")
}

// A mirror turns the nodes of a view into the types of a model, for printing as Go. It keeps
// the user's exact tags and standard types, and makes no enums.
type mirror struct {
	names    map[*node]string
	declared map[*node]*schema.Type
	prefix   string // qualifies the names outside their package
}

func newMirror(v *view, rootName string) *mirror {
	taken := protoprint.NewScope(rootName)
	names := map[*node]string{v.root: rootName}
	for _, n := range v.nodes {
		if n.isDeclared() && n != v.root {
			names[n] = taken.Claim(exported(n.nameHint))
		}
	}
	return &mirror{names: names, declared: map[*node]*schema.Type{}}
}

// typeOf returns n's type in the mirror, as a Go expression.
func (m *mirror) typeOf(n *node) string {
	return m.modelType(n, options{}).Go(func(t *schema.Type) string {
		if t.Kind == schema.Record {
			return m.prefix + t.Struct.GoName
		}
		return m.prefix + t.GoName
	})
}

func (m *mirror) modelType(n *node, o options) *schema.Type {
	if known := m.declared[n]; known != nil {
		return known
	}
	t, name := n.shallowType(o), m.names[n]
	switch {
	case n.kind == recordKind:
		m.declared[n], t.Struct = t, &schema.Struct{Declaration: schema.Declaration{Name: name, GoName: name}}
		for _, f := range n.fields {
			t.Struct.Fields = append(t.Struct.Fields, &schema.Field{
				Key: f.jsonKey, GoName: f.name, JSONTag: f.jsonTag(), Number: int(f.proto.Number), Oneof: f.proto.Oneof,
				Type: m.modelType(f.node, f.proto.Options),
			})
		}
	case n.recursive:
		m.declared[n], t.Name, t.GoName = t, name, name
	case n.kind == byteArrayKind:
		t.ArrayLen = new(n.length())
	}
	if n.kind == nullKind {
		t.SQLNull = ownName(n.typ)
	}
	if t.Kind >= schema.Pointer {
		t.Elem = m.modelType(n.elem, o)
	}
	if n.isCollection() && n.elem.isOptional() {
		t.Elem.NeverNil = !o.Nullable // which decides the tag
	}
	return t
}

var modelKinds = map[kind]schema.Kind{
	openKind: schema.Open, numberKind: schema.Number, timeKind: schema.Time, durationKind: schema.Duration,
	recordKind: schema.Record, scalarKind: schema.Scalar, textKind: schema.Scalar,
	bytesKind: schema.Bytes, byteArrayKind: schema.Bytes, rawKind: schema.Raw, jsonKind: schema.Raw,
	pointerKind: schema.Pointer, nullKind: schema.Pointer, promotedKind: schema.Pointer,
	sliceKind: schema.List, arrayKind: schema.List, mapKind: schema.Map,
}

// shallowType returns n's type in a model, without its element or its fields.
func (n *node) shallowType(o options) *schema.Type {
	t := &schema.Type{Kind: modelKinds[n.kind], Nanos: n.kind == durationKind}
	switch n.kind {
	case textKind:
		t.Basic = reflect.String
	case scalarKind:
		t.Basic, t.Encoding = n.basic(), o.Encoding
	case mapKind:
		t.Key = n.key.shallowType(options{Encoding: o.KeyEncoding})
	}
	return t
}
