package adopt

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// A file is one of the user's Go files.
type file struct {
	*gotype.File
	pkg  *gotype.Package
	info *types.Info
	// unbuilt is set if build constraints leave the file out. Its info then knows only the
	// names that it declares itself.
	unbuilt bool
}

func (f *file) isTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

func (f *file) importOf(path string) *ast.ImportSpec {
	if i := slices.IndexFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path }); i >= 0 {
		return f.Syntax.Imports[i]
	}
	return nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // a malformed one matches nothing
	return path
}

func (j *job) readFiles() {
	packages, modules := map[string]*gotype.Package{}, map[string]string{}
	built := map[string]bool{}
	for _, pkg := range j.Packages {
		packages[pkg.Dir], modules[pkg.ModuleDir] = cmp.Or(packages[pkg.Dir], pkg), pkg.ModulePath
		for _, f := range pkg.Files {
			j.files, built[f.Path] = append(j.files, &file{File: f, pkg: pkg, info: pkg.Info}), true
		}
	}
	// The go command lists no folder whose files are all for other builds.
	for _, root := range slices.Sorted(maps.Keys(modules)) {
		for _, name := range gomodule.GoFiles(root, nil) {
			if built[name] {
				continue
			}
			f, dir := j.readUnbuilt(name), filepath.Dir(name)
			if f == nil {
				continue
			}
			if packages[dir] == nil {
				importPath := path.Join(modules[root], files.NameWithin(root, dir))
				packages[dir] = &gotype.Package{Dir: dir, ModuleDir: root, ModulePath: modules[root], Types: types.NewPackage(importPath, f.Syntax.Name.Name)}
			}
			f.pkg, j.files = packages[dir], append(j.files, f)
		}
	}
}

// namedBy returns a test for the folders that the patterns match. Named has those that go lists.
func namedBy(patterns []string, named *gotype.Program) func(dir string) bool {
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	return func(dir string) bool {
		return slices.ContainsFunc(named.Packages, func(p *gotype.Package) bool { return p.Named && p.Dir == dir }) ||
			slices.ContainsFunc(patterns, func(pattern string) bool {
				above, isTree := strings.CutSuffix(pattern, "/...")
				return isTree && strings.HasPrefix(above, ".") && files.NameWithin(absolute(named.Dir, above), dir) != ""
			})
	}
}

// readUnbuilt returns nil for a file that is not Go, such as a template.
func (j *job) readUnbuilt(path string) *file {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	syntax, err := parser.ParseFile(j.Positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	config := types.Config{Error: func(error) {}}
	_, _ = config.Check(syntax.Name.Name, j.Positions, []*ast.File{syntax}, info) // it lacks its imports and its package
	return &file{File: &gotype.File{Path: path, Source: source, Syntax: syntax}, info: info, unbuilt: true}
}
