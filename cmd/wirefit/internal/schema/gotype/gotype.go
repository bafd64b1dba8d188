// Package gotype finds Go types without linking them: in the user's module, or
// in source that is held in memory.
//
// It asks the go command where packages lie and reads their source. Export data
// would need a build first, and its format changes between toolchains.
package gotype

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// Check type-checks a package whose files are held in memory, by name, and
// which imports only the standard library. It needs the go command, but neither
// a module nor a network.
func Check(ctx context.Context, importPath string, files map[string][]byte) (*types.Package, error) {
	if len(files) == 0 {
		return nil, fmt.Errorf("package %s has no files", importPath)
	}
	c := newChecker()
	var syntax []*ast.File
	imports := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(c.positions, name, files[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		syntax = append(syntax, file)
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has accepted it
			imports[path] = true
		}
	}
	if len(imports) > 0 {
		paths := slices.Sorted(maps.Keys(imports))
		tool := lister{Runner: gocmd.Runner{Dir: os.TempDir(), Env: []string{"GO111MODULE=off", "GOFLAGS=-buildvcs=false", "GOWORK=off"}}}
		listed, err := tool.list(ctx, append([]string{"-deps", "--"}, paths...)...)
		if err != nil {
			return nil, err
		}
		c.add(listed)
		for _, path := range paths {
			if p := c.listed[path]; p == nil || !p.Standard {
				return nil, fmt.Errorf("package %s imports %q, which is not in the standard library", importPath, path)
			}
		}
	}
	return c.check(&listedPackage{ImportPath: importPath}, syntax, true)
}

// Loaded is a type, and the module in which it can be built.
type Loaded struct {
	Type types.Type // a named type, an alias, or an instance of either
	Name string     // an exported identifier, such as Order, or PageOrder for Page[Order]

	// In a build with the Overlay, another package can import Package and call the type by
	// the name Exported. The Overlay is empty unless the type is unexported, an instance, or
	// in package main. It has the content of files by their absolute paths.
	Package  *types.Package
	Exported string
	Overlay  map[string][]byte

	Positions *token.FileSet // of the declarations

	// The module is that of the package, if it is the user's own. For a type of
	// a dependency it is the user's module that requires it.
	ModulePath, ModuleDir string
	WorkFile              string // the go.work in effect, if any
	Vendored              bool   // dependencies come from a vendor folder
}

// Load finds the type that spec names, as seen from the folder dir. A spec is a
// folder or an import path, a dot, and a name: ./pkg.Order, .Order or
// example.com/m/internal/pkg.Order. Type arguments may follow, as in ./pkg.Page[shop.Order].
// Load writes nothing to the user's tree.
func Load(ctx context.Context, dir, spec string) (*Loaded, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s, err := parseSpec(dir, spec)
	if err != nil {
		return nil, err
	}
	m, err := openModule(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	defer m.close()

	listed, err := m.list(ctx, "-deps", "--", s.pattern)
	if err != nil {
		return nil, err
	}
	target, err := s.target(listed)
	if err != nil {
		return nil, err
	}
	f := finder{module: m, checker: newChecker(), dir: dir, target: target}
	f.add(listed)
	loaded := &Loaded{Positions: f.positions, WorkFile: m.workFile, Vendored: m.vendored}
	if loaded.Type, err = f.declared(ctx, target, s.name, s.arguments); err != nil {
		return nil, err
	}
	home := f.home()
	if loaded.ModulePath, loaded.ModuleDir, err = m.owner(ctx, home); err != nil {
		return nil, err
	}
	loaded.Name, loaded.Package = identifier(f.names), f.load(home)
	return loaded, loaded.export(home, f.names)
}

// check lets the user's compiler decide whether there are errors. It may know a newer language
// version than this program does, and it understands cgo.
func (m *module) check(ctx context.Context, c *checker, target *listedPackage) (*types.Package, error) {
	pkg := c.load(target)
	if !c.hasErrors {
		return pkg, nil
	}
	built, err := m.list(ctx, "-deps", "-export", "--", target.ImportPath)
	if err != nil {
		return nil, err
	}
	return pkg, firstFailure(target, built)
}

func firstFailure(target *listedPackage, listed []*listedPackage) error {
	for _, p := range listed {
		if p.Error != nil {
			return fmt.Errorf("package %s does not compile: %w", target.ImportPath, gocmd.Reported(p.Error.Err))
		}
	}
	return nil
}
