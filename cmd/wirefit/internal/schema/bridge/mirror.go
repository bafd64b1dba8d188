package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Mirror returns a file of package pkgName that declares, as rootName, a copy of
// the type as encoding/json sees it. The copy has no methods, imports only the
// standard library, and has a json and a protobuf tag on every field.
//
// Its root is always a struct: any other type lies in the field Value, with the
// key "value". Arrays other than of bytes become slices, a type with marshaling
// methods becomes a string or raw JSON, and a field behind an embedded pointer
// becomes a pointer. Faithful reports that nothing of the kind was needed, so
// that tags or a generator would give the user the same.
func (t *Type) Mirror(pkgName, rootName string) (src []byte, faithful bool, err error) {
	m, err := t.mirrorNamed(pkgName, rootName)
	if err != nil {
		return nil, false, err
	}
	s := newSource()
	for _, n := range t.mirror.nodes {
		switch {
		case n.kind == recordKind:
			s.block("\ntype "+m.names[n]+" struct", func() {
				for _, f := range n.fields {
					s.line("%s %s %#q", f.name, m.typeOf(f.node), fmt.Sprintf("json:%q protobuf:%q", f.jsonTag(), f.proto))
				}
			})
		case n.recursive:
			s.line("\ntype %s %s", m.names[n], m.literal(n))
		}
	}
	src, err = s.file(pkgName)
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

func (t *Type) mirrorNamed(pkgName, rootName string) (mirrorTypes, error) {
	if err := checkNames(pkgName, rootName); err != nil {
		return mirrorTypes{}, err
	}
	return newMirrorTypes(t.mirror, rootName), t.mirror.err
}

func (f *field) jsonTag() string {
	parts := append([]string{f.jsonKey}, f.jsonOptions...)
	switch {
	case f.kind == liftedKind && !slices.Contains(f.jsonOptions, "omitempty"):
		parts = append(parts, "omitempty")
	case f.jsonKey == "-" && len(parts) == 1:
		return "-,"
	}
	return strings.Join(parts, ",")
}

// mirrorTypes writes the types of a mirror.
type mirrorTypes struct {
	names  map[*node]string
	prefix string // qualifies them outside their package
}

func newMirrorTypes(v *view, rootName string) mirrorTypes {
	taken := naming.NewScope(rootName)
	names := map[*node]string{v.root: rootName}
	for _, n := range v.nodes {
		if n.isDeclared() && n != v.root {
			names[n] = taken.Claim(exported(n.hint))
		}
	}
	return mirrorTypes{names: names}
}

func (m mirrorTypes) typeOf(n *node) string {
	if n.isDeclared() {
		return m.prefix + m.names[n]
	}
	return m.literal(n)
}

var leafTypes = map[kind]string{
	openKind: "any", numberKind: "json.Number", timeKind: "time.Time", durationKind: "time.Duration",
	bytesKind: "[]byte", rawKind: "json.RawMessage", textKind: "string", jsonKind: "json.RawMessage",
}

func (m mirrorTypes) literal(n *node) string {
	switch n.kind {
	case scalarKind:
		return identity(n.basic())
	case byteArrayKind:
		return fmt.Sprintf("[%d]byte", n.length())
	case pointerKind, liftedKind:
		return "*" + m.typeOf(n.elem)
	case sliceKind, arrayKind:
		return "[]" + m.typeOf(n.elem)
	case mapKind:
		return "map[" + m.typeOf(n.key) + "]" + m.typeOf(n.elem)
	case nullKind:
		if name := ownName(n.typ); name != "Null" {
			return "sql." + name
		}
		return "sql.Null[" + m.typeOf(n.elem) + "]"
	}
	return leafTypes[n.kind]
}
