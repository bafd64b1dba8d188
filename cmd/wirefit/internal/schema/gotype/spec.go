package gotype

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// A spec says where to look for a type.
type spec struct {
	dir     string // where the go command runs
	pattern string // the package, as seen from there
	place   string // the package, for an error
	name    string
}

func parseSpec(dir, text string) (spec, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return spec{}, err
	}
	if generic, _, ok := strings.Cut(filepath.Base(text), "["); ok && strings.HasSuffix(text, "]") {
		return spec{}, errGeneric(generic[strings.LastIndex(generic, ".")+1:])
	}
	dot := strings.LastIndex(text, ".")
	if dot < 0 || !token.IsIdentifier(text[dot+1:]) || text[dot+1:] == "go" {
		return spec{}, fmt.Errorf("%q does not name a type: write a package, a dot and a name, such as ./shop.Order, or .Order for this folder", text)
	}
	place, name := text[:dot], text[dot+1:]
	folder := resolve(dir, place)
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		return spec{dir: folder, pattern: ".", place: folder, name: name}, nil
	}
	if filepath.IsAbs(place) || strings.HasPrefix(place, ".") {
		return spec{}, fmt.Errorf("no package %s: there is no folder %s", place, folder)
	}
	return spec{dir: dir, pattern: place, place: place, name: name}, nil
}

// target returns the one package that the spec names, if it can be imported.
func (s spec) target(listed []*listedPackage) (*listedPackage, error) {
	named := slices.DeleteFunc(slices.Clone(listed), func(p *listedPackage) bool { return p.DepOnly })
	if len(named) != 1 {
		return nil, fmt.Errorf("%s matches %d packages: name one", s.place, len(named))
	}
	switch p := named[0]; {
	case p.Error != nil && p.Name == "" && token.IsIdentifier(s.place):
		return nil, fmt.Errorf("no package %[1]s: give its folder or import path, such as ./internal/%[1]s.%[2]s", s.place, s.name)
	case p.Error != nil && len(p.GoFiles)+len(p.CgoFiles) == 0 && p.Name == "":
		return nil, fmt.Errorf("no package %s: %s", s.place, gocmd.Summary(p.Error.Err))
	case p.Name == "main":
		return nil, fmt.Errorf("%s is package main, which cannot be imported: move %s to a package of its own, or give samples alone", p.ImportPath, s.name)
	default:
		return p, firstFailure(p, listed)
	}
}

func lookup(pkg *types.Package, name string) (types.Type, error) {
	object := pkg.Scope().Lookup(name)
	if object == nil {
		return nil, fmt.Errorf("package %s has no type %s%s", pkg.Path(), name, nearest(pkg, name))
	}
	if _, ok := object.(*types.TypeName); !ok {
		return nil, fmt.Errorf("%s.%s is not a type%s", pkg.Name(), name, nearest(pkg, name))
	}
	if !object.Exported() {
		return nil, fmt.Errorf("%s.%s is not exported: export it, or add an alias to its package, such as: type Measured = %[2]s", pkg.Name(), name)
	}
	if t, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok && t.TypeParams().Len() > 0 {
		return nil, errGeneric(name)
	}
	return object.Type(), nil
}

func errGeneric(name string) error {
	return fmt.Errorf("%s is generic: name an alias that gives its type arguments, such as: type Measured = %[1]s[string]", name)
}

// nearest ends an error with the exported types whose names are nearest.
func nearest(pkg *types.Package, want string) string {
	const limit = 5
	var all []string
	for _, name := range pkg.Scope().Names() {
		if t, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && t.Exported() {
			all = append(all, name)
		}
	}
	switch hint := suggest.Hint(want, all); {
	case hint != "":
		return hint
	case len(all) > 0:
		return "; it has " + text.List(all, limit)
	}
	return "; it exports no types"
}
