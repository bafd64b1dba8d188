package gotype

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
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

	arguments []*argument // of a generic type
}

// instantiated splits the spec of an instance into that of the generic type and its arguments.
var instantiated = regexp.MustCompile(`^(.*?\.[\pL_][\pL\pN_]*)(\[.*\])$`)

// parseSpec requires that dir is absolute.
func parseSpec(dir, text string) (s spec, err error) {
	if parts := instantiated.FindStringSubmatch(text); parts != nil {
		if s.arguments, err = parseArguments(parts[2]); err != nil {
			return s, fmt.Errorf("%q does not name a type: %w", text, err)
		}
		text = parts[1]
	}
	dot := strings.LastIndex(text, ".")
	if dot < 0 || !token.IsIdentifier(text[dot+1:]) || text[dot+1:] == "go" {
		return s, fmt.Errorf("%q does not name a type: write a package, a dot and a name, such as ./shop.Order, or .Order for this folder", text)
	}
	s.dir, s.pattern, s.place, s.name = dir, text[:dot], text[:dot], text[dot+1:]
	switch folder := resolve(dir, s.place); {
	case isFolder(folder):
		s.dir, s.pattern, s.place = folder, ".", folder
	case isPath(s.place):
		return s, fmt.Errorf("no package %s: there is no folder %s", s.place, folder)
	}
	return s, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isPath reports whether place can only be a folder, and not an import path.
func isPath(place string) bool { return filepath.IsAbs(place) || strings.HasPrefix(place, ".") }

// target returns the one package that the spec names.
func (s spec) target(listed []*listedPackage) (*listedPackage, error) {
	named := slices.DeleteFunc(slices.Clone(listed), func(p *listedPackage) bool { return p.DepOnly })
	if len(named) != 1 {
		return nil, fmt.Errorf("%s matches %d packages: name one", s.place, len(named))
	}
	switch p := named[0]; {
	case p.Error != nil && p.Name == "" && token.IsIdentifier(s.place):
		return nil, fmt.Errorf("no package %[1]s: give its folder or import path, such as ./internal/%[1]s.%[2]s", s.place, s.name)
	case p.Error != nil && len(p.GoFiles)+len(p.CgoFiles) == 0 && p.Name == "":
		return nil, fmt.Errorf("no package %s: %w", s.place, gocmd.Reported(p.Error.Err))
	default:
		return p, firstFailure(p, listed)
	}
}

func lookup(pkg *types.Package, name string) (*types.TypeName, error) {
	switch object := pkg.Scope().Lookup(name).(type) {
	case nil:
		return nil, fmt.Errorf("package %s has no type %s%s", pkg.Path(), name, nearest(pkg, name))
	case *types.TypeName:
		return object, nil
	}
	return nil, fmt.Errorf("%s.%s is not a type%s", pkg.Name(), name, nearest(pkg, name))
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
