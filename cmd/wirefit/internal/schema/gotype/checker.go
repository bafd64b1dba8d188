package gotype

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A checker type-checks listed packages from source. It reads only the
// declarations of those that are not the user's own.
type checker struct {
	positions *token.FileSet
	listed    map[string]*listedPackage
	checked   map[string]*types.Package
	hasErrors bool // one of the user's own packages has an error
}

func newChecker() *checker {
	return &checker{
		positions: token.NewFileSet(),
		listed:    map[string]*listedPackage{},
		checked:   map[string]*types.Package{"unsafe": types.Unsafe},
	}
}

func (c *checker) add(listed []*listedPackage) {
	for _, p := range listed {
		c.listed[p.ImportPath] = p
	}
}

// load returns as much of a package as makes sense, whatever its errors.
func (c *checker) load(p *listedPackage) *types.Package {
	if pkg := c.checked[p.ImportPath]; pkg != nil {
		return pkg
	}
	names := slices.Concat(p.GoFiles, p.CgoFiles)
	files, errs := make([]*ast.File, len(names)), make([]error, len(names))
	var parsing sync.WaitGroup
	for i, name := range names {
		parsing.Go(func() {
			files[i], errs[i] = parser.ParseFile(c.positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		})
	}
	parsing.Wait()
	pkg, err := c.check(p, slices.DeleteFunc(files, func(f *ast.File) bool { return f == nil }), p.isOwn())
	c.hasErrors = c.hasErrors || p.isOwn() && cmp.Or(append(errs, err)...) != nil
	c.checked[p.ImportPath] = pkg
	return pkg
}

// check returns the first error, but goes on past it.
func (c *checker) check(p *listedPackage, files []*ast.File, bodies bool) (*types.Package, error) {
	return c.config(p, files, bodies).Check(p.ImportPath, c.positions, files, nil)
}

func (c *checker) config(p *listedPackage, files []*ast.File, bodies bool) *types.Config {
	needed := qualifiers(files)
	return &types.Config{
		IgnoreFuncBodies: !bodies,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
		Error:            func(error) {},
		Importer: importer(func(path string) (*types.Package, error) {
			imported := c.listed[cmp.Or(p.ImportMap[path], path)]
			if imported == nil || !bodies && !needed(path, imported.Name) {
				return nil, fmt.Errorf("package %s is not loaded", path)
			}
			return c.load(imported), nil
		}),
	}
}

// qualifiers returns a test for the imports that declarations may refer to.
// Most serve only the bodies of functions, and leaving those out spares reading
// most of the standard library.
func qualifiers(files []*ast.File) func(path, name string) bool {
	names, renamed := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.ImportSpec:
				if n.Name != nil && n.Name.Name != "_" {
					renamed[strings.Trim(n.Path.Value, "`\"")] = true
				}
			case *ast.SelectorExpr:
				if x, ok := n.X.(*ast.Ident); ok {
					names[x.Name] = true
				}
			}
			return true
		})
	}
	return func(path, name string) bool { return names[name] || renamed[path] }
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }
