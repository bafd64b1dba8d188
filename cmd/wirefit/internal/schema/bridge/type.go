// Package bridge writes the source that lets every codec take a Go type: a copy
// of the type for code generators, a .proto file, and conversions between the
// type and each of those.
//
// It works from go/types, since the user's type is not linked into the command.
// A type has two views, that of encoding/json and that of wirefit/proto, and all
// text is printed from one of them.
package bridge

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
)

// A Type is a Go type, ready to be described.
type Type struct {
	root     types.Type
	pkg      *types.Package
	name     string
	mirror   *view
	numbered *view // nil unless the type's own tags describe it
}

// New describes root, which is pkg.name. What the type cannot do is reported by
// the method that needs it.
func New(root types.Type, pkg *types.Package, name string) *Type {
	t := &Type{root: root, pkg: pkg, name: name, mirror: newView(root, name, true)}
	if v := newView(root, name, false); v.err == nil && v.root.kind == recordKind {
		t.numbered = v
	}
	return t
}

// IsGenerated reports whether the type is a message of protoc-gen-go.
func (t *Type) IsGenerated() bool { return isGenerated(t.root) }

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
	if !token.IsIdentifier(pkgName) || pkgName == "_" {
		return fmt.Errorf("%q is not a Go package name", pkgName)
	}
	if !token.IsIdentifier(rootName) || !token.IsExported(rootName) {
		return fmt.Errorf("%q is not an exported Go name", rootName)
	}
	return nil
}
