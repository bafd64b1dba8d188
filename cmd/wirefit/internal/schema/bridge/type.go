// Package bridge writes the source that lets every codec take a Go type: a copy of the
// type for code generators (its mirror), a .proto file, and conversions between the type
// and each of those (the bridges). It also makes a [schema.Model] of the type.
//
// It works from go/types, since the user's type is not linked into the command. A type has
// two views, that of encoding/json and that of wirefit/proto, and all text is printed from
// one of them. The rules for tags and embedding are the library's own.
package bridge

import (
	"cmp"
	"errors"
	"go/types"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// A Type is a Go type, ready to be described.
type Type struct {
	root     types.Type
	pkg      *types.Package
	name     string
	mirror   *view
	numbered *view // nil unless the type's own tags describe it
}

// New describes root, which is pkg.name. If the type cannot be encoded, the methods
// that need an encoding return the error.
func New(root types.Type, pkg *types.Package, name string) *Type {
	t := &Type{root: root, pkg: pkg, name: name, mirror: newView(root, name, true)}
	if v := newView(root, name, false); v.err == nil && v.root.kind == recordKind {
		t.numbered = v
	}
	return t
}

// IsGenerated reports whether the type is a message of protoc-gen-go, or a dynamic one.
func (t *Type) IsGenerated() bool { return gotype.IsGenerated(t.root) }

// Numbered reports whether wirefit/proto takes the type as it is: it is a
// struct, and all fields within it have valid numbers.
func (t *Type) Numbered() bool { return t.numbered != nil || t.IsGenerated() }

// wire returns the view whose Protobuf encoding is measured.
func (t *Type) wire() (*view, error) {
	switch {
	case t.numbered != nil:
		return t.numbered, nil
	case t.IsGenerated():
		return nil, errors.New(t.name + " is a generated message that only its own .proto file describes")
	}
	return t.mirror, t.mirror.err
}

func checkNames(pkgName, rootName string) error {
	return cmp.Or(naming.CheckPackage(pkgName, true), naming.CheckExported(rootName))
}
