package numbering

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// A source is the structs of the user's modules. It is read without types, so that it has
// those of tests, of every platform, and of packages that do not compile.
type source struct {
	positions *token.FileSet
	modules   map[string]string // paths, by folder
	packages  map[string]string // names, by import path
	structs   []*declaration
	named     map[typeID][]*declaration // more than one under different build constraints
}

type typeID struct{ pkg, name string }

// A declaration is a struct type as it is spelled, or a name for another type.
type declaration struct {
	id      typeID // without a name unless it is declared at the top of a file
	unnamed bool   // it is not what a defined type is declared as
	syntax  ast.Expr
	imports []*ast.ImportSpec // of its file
}

// readModules reads all Go files of the user's module or workspace.
func readModules(user *gotype.Loaded, reached []*field) (*source, error) {
	s := &source{positions: token.NewFileSet(), modules: map[string]string{user.ModuleDir: user.ModulePath}, packages: map[string]string{}, named: map[typeID][]*declaration{}}
	if err := s.addWorkspace(user.WorkFile); err != nil {
		return nil, err
	}
	holdsField := func(dir string) bool {
		return slices.ContainsFunc(reached, func(f *field) bool { return strings.HasPrefix(f.at.path, dir+string(filepath.Separator)) })
	}
	for _, root := range slices.Sorted(maps.Keys(s.modules)) {
		for _, file := range gomodule.GoFiles(root, holdsField) {
			if syntax, err := parser.ParseFile(s.positions, file, nil, parser.SkipObjectResolution); err == nil {
				s.addFile(s.importPath(filepath.Dir(file)), syntax)
			}
		}
	}
	return s, nil
}

func (s *source) addWorkspace(workFile string) error {
	if workFile == "" {
		return nil
	}
	text, err := os.ReadFile(workFile)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(workFile, text, nil)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		dir := filepath.Clean(use.Path)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(workFile), dir)
		}
		if text, err = os.ReadFile(filepath.Join(dir, "go.mod")); err != nil {
			return err
		}
		s.modules[dir] = modfile.ModulePath(text)
	}
	return nil
}

// importPath returns that of a folder in the user's modules, and "" for any other.
func (s *source) importPath(dir string) string {
	if module, ok := s.modules[dir]; ok {
		return module
	}
	if parent := filepath.Dir(dir); parent != dir && filepath.Base(dir) != "vendor" && !gomodule.IsRoot(dir) {
		if above := s.importPath(parent); above != "" {
			return path.Join(above, filepath.Base(dir))
		}
	}
	return ""
}

func (s *source) addFile(pkg string, file *ast.File) {
	switch name := file.Name.Name; {
	case strings.HasSuffix(name, "_test"), name == "main": // each may share its folder with another package
		pkg += " " + name
	default:
		s.packages[pkg] = name
	}
	defined := map[ast.Expr]*declaration{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSpec:
			d := &declaration{id: typeID{pkg: pkg}, unnamed: n.Assign.IsValid(), syntax: n.Type, imports: file.Imports}
			if defined[n.Type] = d; isTopLevel(file, n) {
				d.id.name = n.Name.Name
				s.named[d.id] = append(s.named[d.id], d)
			}
		case *ast.StructType:
			d := defined[n]
			if d == nil {
				d = &declaration{id: typeID{pkg: pkg}, unnamed: true, syntax: n, imports: file.Imports}
			}
			s.structs = append(s.structs, d)
		}
		return true
	})
}

func isTopLevel(file *ast.File, spec ast.Spec) bool {
	return slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
		group, ok := d.(*ast.GenDecl)
		return ok && slices.Contains(group.Specs, spec)
	})
}

// resolve returns the structs that a type name within d stands for.
func (s *source) resolve(d *declaration, name ast.Expr, seen map[*declaration]bool) (structs []*declaration) {
	var id typeID
	switch name := withoutArguments(name).(type) {
	case *ast.Ident:
		id = typeID{d.id.pkg, name.Name}
	case *ast.SelectorExpr:
		for _, spec := range d.imports {
			pkg, _ := strconv.Unquote(spec.Path.Value) // the parser has accepted it
			if qualifier, ok := name.X.(*ast.Ident); ok && (spec.Name == nil && s.packages[pkg] == qualifier.Name || spec.Name != nil && spec.Name.Name == qualifier.Name) {
				id = typeID{pkg, name.Sel.Name}
			}
		}
	}
	for _, found := range s.named[id] {
		if seen[found] {
			continue
		}
		seen[found] = true
		if _, isStruct := found.syntax.(*ast.StructType); isStruct {
			structs = append(structs, found)
		} else {
			structs = append(structs, s.resolve(found, found.syntax, seen)...)
		}
	}
	return structs
}

func withoutArguments(t ast.Expr) ast.Expr {
	switch t := t.(type) {
	case *ast.IndexExpr:
		return t.X
	case *ast.IndexListExpr:
		return t.X
	}
	return t
}

// A spelledField is one name of a struct's field as it is spelled.
type spelledField struct {
	*ast.Field
	name *ast.Ident
	tags reflect.StructTag
}

// spelledFields returns none unless t is a struct.
func spelledFields(t ast.Expr) (fields []spelledField) {
	s, ok := t.(*ast.StructType)
	if !ok {
		return nil
	}
	for _, f := range s.Fields.List {
		for _, name := range namesOf(f) {
			fields = append(fields, spelledField{f, name, tagsOf(f)})
		}
	}
	return fields
}

// namesOf returns the names that a field declares, which for an embedded one is that of its type.
func namesOf(f *ast.Field) []*ast.Ident {
	if f.Names != nil {
		return f.Names
	}
	t := f.Type
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	switch t := withoutArguments(t).(type) {
	case *ast.Ident:
		return []*ast.Ident{t}
	case *ast.SelectorExpr:
		return []*ast.Ident{t.Sel}
	}
	return nil
}

func tagsOf(f *ast.Field) reflect.StructTag {
	if f.Tag == nil {
		return ""
	}
	text, _ := strconv.Unquote(f.Tag.Value) // the parser has accepted it
	return reflect.StructTag(text)
}
