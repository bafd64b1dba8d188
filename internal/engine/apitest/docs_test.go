// Package apitest holds the tests of the library's public API as a whole.
package apitest

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/wirefit/wirefit"

// goCommand runs the go command at the root of the module, and returns its output.
func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = "../../..", &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// publicPackages returns the packages of the library that users can import.
func publicPackages(t *testing.T) (paths []string) {
	const template = `{{if and (eq .Module.Path "` + module + `") (ne .Name "main")}}{{.ImportPath}}{{end}}`
	paths = slices.DeleteFunc(strings.Fields(goCommand(t, "list", "-f", template, "./...")), isInternal)
	if !slices.Contains(paths, module+"/proto") {
		t.Fatalf("the public packages are %q", paths)
	}
	return paths
}

// newImporter returns an importer of the packages at the paths.
func newImporter(t *testing.T, paths ...string) types.Importer {
	files := map[string]string{}
	for line := range strings.Lines(goCommand(t, append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
}

// undocumented returns the exported fields and methods that a user of a package can
// reach, and that an internal package declares.
func undocumented(t *testing.T, from types.Importer, path string) (found []string) {
	pkg, err := from.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[types.Type]bool{}
	var visit func(via string, t types.Type)
	member := func(via string, m types.Object) {
		if via += "." + m.Name(); m.Exported() && m.Pkg() != nil && isInternal(m.Pkg().Path()) {
			found = append(found, fmt.Sprintf("%s, declared in %s", via, m.Pkg().Path()))
		} else if field, ok := m.(*types.Var); m.Exported() || ok && field.Embedded() {
			visit(via, m.Type())
		}
	}
	visit = func(via string, t types.Type) {
		if t = types.Unalias(t); seen[t] {
			return
		}
		seen[t] = true
		switch t := t.(type) {
		case *types.Named:
			if p := t.Obj().Pkg(); p != nil && strings.HasPrefix(p.Path(), module) {
				for m := range t.Methods() {
					member(via, m)
				}
				visit(via, t.Underlying())
			}
		case *types.Struct:
			for f := range t.Fields() {
				member(via, f)
			}
		case *types.Interface:
			for m := range t.Methods() {
				member(via, m)
			}
		case *types.Signature:
			for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
				visit(via, v.Type())
			}
		case *types.Map:
			visit(via, t.Key())
			visit(via, t.Elem())
		case interface{ Elem() types.Type }:
			visit(via, t.Elem())
		}
	}
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			visit(pkg.Name()+"."+name, pkg.Scope().Lookup(name).Type())
		}
	}
	return found
}

func TestPublicPackagesDeclareAllTheirMembers(t *testing.T) {
	paths := publicPackages(t)
	from := newImporter(t, paths...)
	for _, path := range paths {
		for _, m := range undocumented(t, from, path) {
			t.Errorf("go doc and pkg.go.dev cannot show %s", m)
		}
	}
}

func TestMembersOfInternalTypesAreFound(t *testing.T) {
	const path = module + "/internal/engine/fault"
	found := undocumented(t, newImporter(t, path), path)
	for _, want := range []string{"fault.SyntaxError.Offset", "fault.SyntaxError.Error"} {
		if !slices.Contains(found, want+", declared in "+path) {
			t.Errorf("%s is not among %q", want, found)
		}
	}
}

func TestGoDocShowsMembers(t *testing.T) {
	for _, c := range []struct{ dir, member, want string }{
		{"./proto", "SyntaxError.Offset", "Offset int64"},
		{"./proto", "ConversionError.Unwrap", "func (e *ConversionError) Unwrap"},
		{"./msgpack", "UnmarshalTypeError.Path", "Path string"},
		{"./json", "LimitError.Max", "Max int"},
		{"./protojson", "LimitError.Limit", "Limit string"},
		{"./httpcodec", "UnsupportedTypeError.Reason", "Reason string"},
		{"./ownership", "Mode.String", "func (m Mode) String"},
	} {
		if got := goCommand(t, "doc", c.dir, c.member); !strings.Contains(got, c.want) {
			t.Errorf("go doc %s %s lacks %q:\n%s", c.dir, c.member, c.want, got)
		}
	}
}
