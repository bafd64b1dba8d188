// Package bridge writes the source that lets every codec take a Go type: a copy of the
// type for code generators (its mirror), and conversions (the bridges) between the type and
// that copy or a message of protoc-gen-go.
//
// It works from go/types, since the user's type is not linked into the command. It does not
// decide what a type is in Protobuf: a bridge follows the schema that the library prints.
package bridge

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// A Type is a Go type, ready to be described.
type Type struct {
	root   types.Type
	pkg    *types.Package
	name   string
	alias  string // by which other packages know it
	mirror *view
}

// New describes root, which is pkg.name. If the type cannot be encoded,
// the methods that need an encoding return the error.
func New(root types.Type, pkg *types.Package, name string) *Type {
	return &Type{root: root, pkg: pkg, name: name, alias: name, mirror: newMirrorView(root, name)}
}

// KnownAs sets the name under which the type's package exports it, and returns t.
func (t *Type) KnownAs(alias string) *Type {
	t.alias = alias
	return t
}

// HasTags reports whether the type is a struct in which every field that JSON has, at any
// depth, has a protobuf tag.
func (t *Type) HasTags() bool {
	untagged := func(f *field) bool { return f.tags.Get("protobuf") == "" }
	return !slices.ContainsFunc(t.mirror.nodes, func(n *node) bool { return slices.ContainsFunc(n.fields, untagged) })
}

func checkNames(pkgName, rootName string) error {
	return cmp.Or(naming.CheckPackage(pkgName, true), naming.CheckExported(rootName))
}
