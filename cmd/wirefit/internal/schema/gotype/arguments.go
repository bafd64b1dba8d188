package gotype

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An argument is a type argument as a spec spells it. That is not Go's syntax, since a
// folder or an import path may stand before a name.
type argument struct {
	name  string      // one of constructors, or a name with or without its package
	parts []*argument // what the constructor or the generic type takes
}

var constructors = []string{"*", "[]", "map["}

// parseArguments reads a list in square brackets.
func parseArguments(list string) ([]*argument, error) {
	p := argumentParser{rest: list}
	arguments := p.list()
	if p.err == nil && p.rest != "" {
		p.err = fmt.Errorf("%q follows the type arguments", p.rest)
	}
	return arguments, p.err
}

type argumentParser struct {
	rest string
	err  error
}

func (p *argumentParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), prefix)
	return found
}

func (p *argumentParser) closeBracket() {
	if !p.accept("]") && p.err == nil {
		p.err = errors.New("a ] is missing")
	}
}

func (p *argumentParser) list() (arguments []*argument) {
	for more := p.accept("["); more; more = p.accept(",") {
		arguments = append(arguments, p.argument())
	}
	if arguments != nil {
		p.closeBracket()
	}
	return arguments
}

func (p *argumentParser) argument() *argument {
	if i := slices.IndexFunc(constructors, p.accept); i >= 0 {
		a := &argument{name: constructors[i], parts: []*argument{p.argument()}}
		if a.name == "map[" {
			p.closeBracket()
			a.parts = append(a.parts, p.argument())
		}
		return a
	}
	end := strings.IndexAny(p.rest+"]", "[],")
	name := strings.TrimSpace(p.rest[:end])
	if p.rest = p.rest[end:]; name == "" {
		p.err = errors.New("a type is missing among the type arguments")
	}
	return &argument{name: name, parts: p.list()}
}

// A finder looks up the names in one spec.
type finder struct {
	*module
	*checker
	dir    string            // where the folders of type arguments are looked for
	target *listedPackage    // that of the outermost type
	names  []*types.TypeName // all that were found, in the order of the spec
}

// declared returns a type of the package p, with its type arguments.
func (f *finder) declared(ctx context.Context, p *listedPackage, name string, arguments []*argument) (types.Type, error) {
	pkg, err := f.module.check(ctx, f.checker, p)
	if err != nil {
		return nil, err
	}
	object, err := lookup(pkg, name)
	if err != nil {
		return nil, err
	}
	f.names = append(f.names, object)
	var parameters *types.TypeParamList
	if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		parameters = generic.TypeParams()
	}
	switch {
	case parameters.Len() > 0 && arguments == nil:
		return nil, fmt.Errorf("%s is generic: give its type arguments, in quotes for the shell, as in '%s.%[1]s[Order]'", name, p.ImportPath)
	case parameters.Len() != len(arguments):
		return nil, fmt.Errorf("%s takes %s, not %d", name, text.Count(parameters.Len(), "type argument"), len(arguments))
	case arguments == nil:
		return object.Type(), nil
	}
	given, err := f.arguments(ctx, arguments)
	if err != nil {
		return nil, err
	}
	return types.Instantiate(nil, object.Type(), given, true)
}

func (f *finder) arguments(ctx context.Context, arguments []*argument) (all []types.Type, err error) {
	all = make([]types.Type, len(arguments))
	for i, a := range arguments {
		if all[i], err = f.argument(ctx, a); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (f *finder) argument(ctx context.Context, a *argument) (types.Type, error) {
	if slices.Contains(constructors, a.name) {
		switch parts, err := f.arguments(ctx, a.parts); {
		case err != nil:
			return nil, err
		case a.name == "*":
			return types.NewPointer(parts[0]), nil
		case a.name == "[]":
			return types.NewSlice(parts[0]), nil
		default:
			return types.NewMap(parts[0], parts[1]), nil
		}
	}
	if builtin, ok := types.Universe.Lookup(a.name).(*types.TypeName); ok && a.parts == nil {
		f.names = append(f.names, builtin)
		return builtin.Type(), nil
	}
	dot := strings.LastIndex(a.name, ".")
	if dot < 0 {
		return f.declared(ctx, f.target, a.name, a.parts)
	}
	p, err := f.packageAt(ctx, a.name[:dot], a.name[dot+1:])
	if err != nil {
		return nil, err
	}
	return f.declared(ctx, p, a.name[dot+1:], a.parts)
}

// packageAt finds a package by its folder, its import path or its name.
func (f *finder) packageAt(ctx context.Context, place, typeName string) (*listedPackage, error) {
	s := spec{pattern: place, place: place, name: typeName}
	switch folder := resolve(f.dir, place); {
	case place == f.target.Name:
		return f.target, nil
	case token.IsIdentifier(place):
		var err error
		if s.pattern, err = f.importPathOf(ctx, place); err != nil {
			return nil, err
		}
	case isFolder(folder) || isPath(place):
		s.pattern = folder
	}
	listed, err := f.list(ctx, "-deps", "--", s.pattern)
	if err != nil {
		return nil, err
	}
	f.add(listed)
	return s.target(listed)
}

// importPathOf prefers the user's own packages to those that they import. It takes a name
// that neither has for an import path.
func (f *finder) importPathOf(ctx context.Context, name string) (string, error) {
	listed, err := f.list(ctx, "-deps", "--", "work")
	if err != nil {
		return "", err
	}
	found := map[bool][]string{}
	for _, p := range listed {
		if p.Name == name && (p.isOwn() || !p.Standard && !strings.Contains(p.ImportPath, "/internal/") || p.ImportPath == name) {
			found[p.isOwn()] = append(found[p.isOwn()], p.ImportPath)
		}
	}
	paths := found[found[true] != nil]
	if len(paths) > 1 {
		return "", fmt.Errorf("the package %s may be any of %s: give its folder or import path", name, strings.Join(paths, ", "))
	}
	return append(paths, name)[0], nil
}

// home returns the package in which the whole type can be spelled: one of the user's own that
// no other in the spec imports, and if possible one whose names no other could use.
func (f *finder) home() *listedPackage {
	named := map[string]bool{} // whether the spec has a name that is private to the package
	for _, name := range f.names {
		if pkg := name.Pkg(); pkg != nil {
			named[pkg.Path()] = named[pkg.Path()] || !name.Exported() || pkg.Name() == "main"
		}
	}
	imported := map[string]bool{}
	var visit func(*types.Package)
	visit = func(pkg *types.Package) {
		for _, inner := range pkg.Imports() {
			if !imported[inner.Path()] {
				imported[inner.Path()] = true
				visit(inner)
			}
		}
	}
	for path := range named {
		visit(f.checked[path])
	}
	var home *listedPackage
	for _, path := range slices.Sorted(maps.Keys(named)) {
		if p := f.listed[path]; p.isOwn() && !imported[path] && (home == nil || named[path]) {
			home = p
		}
	}
	if home == nil {
		return f.target
	}
	return home
}
