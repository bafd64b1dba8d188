package gotype

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A Program is the user's own packages, with their syntax and types.
type Program struct {
	Positions *token.FileSet
	Packages  []*Package // each after those that it imports
	Dir       string     // from where the patterns were seen; absolute
	WorkFile  string     // the go.work in effect, if any
	Vendored  bool       // dependencies come from a vendor folder
}

// A Package is one of the user's module or workspace.
type Package struct {
	Named bool // the patterns match it; others are only imported
	// Test marks a package as it is built for a test. Its Files are only the _test.go files, so
	// that each file appears once in a Program.
	Test bool

	Dir, ModulePath, ModuleDir string
	GoVersion                  string // of the language, as in go1.22; only "go" if the module declares none

	Types   *types.Package
	Info    *types.Info
	Files   []*File
	Ignored []string // the paths of the Go files that build constraints leave out
	Errors  []error  // Types and Info hold what makes sense in spite of them
}

// A File is a parsed source file, with its comments.
type File struct {
	Path   string
	Source []byte
	Syntax *ast.File
}

// Relative returns a path as seen from p.Dir, with slashes.
func (p *Program) Relative(path string) string {
	if rel, err := filepath.Rel(p.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// AllOwn is the pattern for every package of the module or the workspace.
const AllOwn = "work"

// LoadPackages reads the user's packages that the patterns match in the folder dir, and those of
// the user's that they import. No patterns mean all in and below dir. It writes nothing to the
// user's tree, and compiles nothing.
func LoadPackages(ctx context.Context, dir string, patterns []string, tests bool) (*Program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	m, err := openModule(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer m.close()
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	if m.modFile == "" && slices.Equal(patterns, []string{"./..."}) {
		patterns = []string{AllOwn} // go refuses ./... outside the modules of a workspace
	}
	listed, err := m.list(ctx, slices.Concat([]string{"-deps", fmt.Sprint("-test=", tests), "--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	c := newChecker()
	c.add(listed)
	program := &Program{Positions: c.positions, Dir: dir, WorkFile: m.workFile, Vendored: m.vendored}
	for _, p := range listed {
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case p.Error != nil && p.Name == "" && !p.DepOnly && len(p.GoFiles)+len(p.InvalidGoFiles) == 0:
			return nil, fmt.Errorf("no package %s: %w", p.ImportPath, gocmd.Reported(p.Error.Err))
		case p.isOwn() && (p.Name != "main" || !strings.HasSuffix(p.ImportPath, ".test")): // go generates that one
			program.Packages = append(program.Packages, c.loadWhole(p))
		}
	}
	if !slices.ContainsFunc(program.Packages, func(p *Package) bool { return p.Named }) {
		return nil, fmt.Errorf("%s matches no package of the module in %s", strings.Join(patterns, " "), dir)
	}
	return program, nil
}

// loadWhole checks a package with the bodies of its functions. Those of the user's that it imports
// must have been loaded.
func (c *checker) loadWhole(listed *listedPackage) *Package {
	path, _, isVariant := strings.Cut(listed.ImportPath, " [")
	p := &Package{
		Named: !listed.DepOnly, Test: isVariant,
		Dir: listed.Dir, ModulePath: listed.Module.Path, ModuleDir: listed.Module.Dir, GoVersion: "go" + listed.Module.GoVersion,
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	var syntax []*ast.File
	for _, name := range slices.Concat(listed.GoFiles, listed.CgoFiles) {
		f, err := c.parse(filepath.Join(listed.Dir, name))
		if err != nil {
			p.Errors = append(p.Errors, err)
		}
		if f.Syntax == nil {
			continue
		}
		syntax = append(syntax, f.Syntax)
		if !isVariant || strings.HasSuffix(name, "_test.go") {
			p.Files = append(p.Files, f)
		}
	}
	if !isVariant {
		for _, name := range listed.IgnoredGoFiles {
			p.Ignored = append(p.Ignored, filepath.Join(listed.Dir, name))
		}
	}
	config := c.config(listed, syntax, true)
	config.Error = func(err error) { p.Errors = append(p.Errors, err) }
	for _, imported := range listed.Imports {
		if dep := c.listed[imported]; dep != nil && dep.Error != nil && dep.Name == "" {
			p.Errors = append(p.Errors, fmt.Errorf("%s: %w", path, gocmd.Reported(dep.Error.Err)))
		}
	}
	p.Types, _ = config.Check(path, c.positions, syntax, p.Info) // Errors has them all
	c.checked[listed.ImportPath] = p.Types
	return p
}

func (c *checker) parse(path string) (f *File, err error) {
	f = &File{Path: path}
	if f.Source, err = os.ReadFile(path); err == nil {
		f.Syntax, err = parser.ParseFile(c.positions, path, f.Source, parser.ParseComments|parser.SkipObjectResolution)
	}
	return f, err
}
