package gotype

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// MainName is what [Loaded.Overlay] calls package main, which cannot be imported.
const MainName = "wirefitmain"

// identifier joins the names in a spec.
func identifier(names []*types.TypeName) string {
	var joined []rune
	for _, name := range names {
		letters := []rune(name.Name())
		joined = append(append(joined, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	if !unicode.IsUpper(joined[0]) {
		return "X" + string(joined)
	}
	return string(joined)
}

// export sets Exported and Overlay, given the package and the names that make up the type.
func (l *Loaded) export(home *listedPackage, names []*types.TypeName) error {
	l.Exported, l.Overlay = l.Name, map[string][]byte{}
	for _, name := range names {
		switch pkg := name.Pkg(); {
		case pkg == nil || pkg == l.Package && home.isOwn():
		case !name.Exported():
			return fmt.Errorf("%s.%s is not exported, so only its own package can name it", pkg.Name(), name.Name())
		case pkg.Name() == "main":
			return fmt.Errorf("%s is in package main of %s, which cannot be imported here", name.Name(), pkg.Path())
		}
	}
	if len(names) > 1 || !names[0].Exported() {
		if !home.isOwn() {
			return fmt.Errorf("%s has nothing of your own module: declare an alias there, and name that", l.Type)
		}
		l.Exported = "Wirefit" + l.Name
		l.Overlay[filepath.Join(home.Dir, "wirefit_exported_alias.go")] = l.alias()
	}
	if home.Name != "main" {
		return nil
	}
	entries, err := os.ReadDir(home.Dir)
	for _, entry := range entries {
		// The go command also reads the package clause of tests.
		if path := filepath.Join(home.Dir, entry.Name()); filepath.Ext(path) == ".go" {
			if source, err := os.ReadFile(path); err == nil { // otherwise the build fails, or does without it
				l.Overlay[path] = renameMain(source)
			}
		}
	}
	return err
}

// alias returns a file of the Package that declares the name Exported.
func (l *Loaded) alias() []byte {
	var imports []string
	spelled := types.TypeString(l.Type, func(pkg *types.Package) string {
		if pkg == l.Package {
			return ""
		}
		name := fmt.Sprint("wirefitimport", len(imports))
		imports = append(imports, fmt.Sprintf("import %s %q\n", name, pkg.Path()))
		return name
	})
	return renameMain(fmt.Appendf(nil, "package %s\n%stype %s = %s\n", l.Package.Name(), strings.Join(imports, ""), l.Exported, spelled))
}

// renameMain returns any source as it is, unless it is of package main or its tests.
func renameMain(source []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly)
	if err != nil || strings.TrimSuffix(file.Name.Name, "_test") != "main" {
		return source
	}
	at := int(file.Name.Pos() - file.FileStart)
	return slices.Concat(source[:at], []byte(MainName), source[at+len("main"):])
}

// OverlayWith returns the Overlay together with edited versions of the user's files.
func (l *Loaded) OverlayWith(edited map[string][]byte) map[string][]byte {
	overlay := map[string][]byte{}
	maps.Copy(overlay, l.Overlay)
	for path, source := range edited {
		if overlay[path] != nil {
			source = renameMain(source)
		}
		overlay[path] = source
	}
	return overlay
}
