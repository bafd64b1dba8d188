package gotype

import (
	"encoding/json"
	"fmt"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestCheck(t *testing.T) {
	t.Chdir(tree(t, map[string]string{"go.mod": "not a go.mod"}))
	t.Setenv("GOFLAGS", "-mod=vendor")
	pkg, err := Check(t.Context(), "example.com/model", map[string][]byte{
		"a.go": []byte(`package model; import ("database/sql"; "encoding/json"); type A struct{ N sql.NullTime; R json.RawMessage; B B }`),
		"b.go": []byte(`package model; import "time"; type B struct{ At time.Time }`),
	})
	if err != nil {
		t.Fatal(err)
	}
	null := pkg.Scope().Lookup("A").Type().Underlying().(*types.Struct).Field(0).Type().Underlying()
	if pkg.Path() != "example.com/model" || null.String() != "struct{Time time.Time; Valid bool}" {
		t.Errorf("got %s with %s", pkg, null)
	}
	for src, want := range map[string]string{
		`package p; type A B`:               "a.go:1:19: undefined: B",
		`package p; type`:                   "a.go:1:16",
		`package p; import _ "example.com"`: "not in the standard library",
	} {
		_, err := Check(t.Context(), "p", map[string][]byte{"a.go": []byte(src)})
		wantError(t, src, err, want)
	}
}

var project = map[string]string{
	"app/go.mod":                "module example.com/app\ngo 1.22\nrequire example.com/lib v1.0.0\nreplace example.com/lib => ../lib\n",
	"app/app.go":                "package app\ntype Order struct{}",
	"app/internal/shop/shop.go": shop,
	"app/v1.2/v.go":             "package v\ntype Order = []int",
	"app/cmd/main.go":           "package main\ntype Order struct{}\nfunc main() {}",
	"app/cmd/main_test.go":      "package main_test",
	"app/broken/b.go":           "package broken\ntype Order struct{}\nfunc f() int { return \"\" }",
	"app/garbled/g.go":          "package garbled\ntype Order struct{",
	"app/needy/n.go":            "package needy\nimport \"example.com/app/broken\"\ntype Order broken.Order",
	"app/lacking/l.go":          "package lacking\nimport \"example.com/absent\"\ntype Order absent.T",
	"app/empty/README":          "",
	"lib/go.mod":                "module example.com/lib\ngo 1.22\n",
	"lib/lib.go":                lib,
	"lib/internal/x/x.go":       "package x\ntype X int",
}

const (
	lib  = "package lib\nimport \"time\"\ntype Money struct{ At time.Time }\ntype cents int\ntype Page[T any] struct{ Items []T }"
	shop = `package shop
import "example.com/lib"
type (Order struct{ Price lib.Money }; OrderLine int; secret int; Box[T any] []T; Set[T comparable] map[T]bool)
var Value int`
)

// tree writes files into a new folder, and checks after the test that they are
// still all that it holds.
func tree(t *testing.T, sets ...map[string]string) string {
	t.Helper()
	for _, name := range []string{"GOWORK", "GOFLAGS"} {
		t.Setenv(name, "")
	}
	t.Setenv("GOPROXY", "off")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "my café")
	files := protofile.Output{}
	for _, set := range sets {
		maps.Copy(files, set)
	}
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			if want, ok := files[name]; err == nil && !d.IsDir() && (!ok || string(text) != want) {
				t.Errorf("%s was written", name)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	})
	return dir
}

func load(t *testing.T, dir, spec string) *Loaded {
	t.Helper()
	l, err := Load(t.Context(), dir, spec)
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return l
}

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got the error %v, want %s", input, err, want)
	}
}

// wantPrice checks that the types of a dependency were read.
func wantPrice(t *testing.T, l *Loaded) {
	t.Helper()
	if got := l.Type.Underlying().(*types.Struct).Field(0).Type().Underlying().String(); got != "struct{At time.Time}" {
		t.Errorf("the price is a %s", got)
	}
}

func TestLoadFindsTypes(t *testing.T) {
	root := tree(t, project)
	app := filepath.Join(root, "app")
	for _, c := range []struct{ dir, spec, want string }{
		{app, ".Order", "example.com/app.Order"},
		{app, "./internal/shop.Order", "example.com/app/internal/shop.Order"},
		{app, "internal/shop/.Order", "example.com/app/internal/shop.Order"},
		{app, "example.com/app/internal/shop.Order", "example.com/app/internal/shop.Order"},
		{app, "./v1.2.Order", "example.com/app/v1.2.Order"},
		{app, "example.com/lib.Money", "example.com/lib.Money"},
		{root, app + ".Order", "example.com/app.Order"},
		{filepath.Join(root, "lib"), "../app.Order", "example.com/app.Order"},
	} {
		l := load(t, c.dir, c.spec)
		if l.Type.String() != c.want || l.Package.Path()+"."+l.Name != c.want ||
			l.ModulePath != "example.com/app" || l.ModuleDir != app || l.WorkFile != "" || l.Vendored {
			t.Errorf("%s: got %+v", c.spec, l)
		}
	}
	wantPrice(t, load(t, app, "./internal/shop.Order"))
}

// TestOverlayLetsAnotherPackageNameTheType has the compiler judge each overlay.
func TestOverlayLetsAnotherPackageNameTheType(t *testing.T) {
	app := filepath.Join(tree(t, project), "app")
	for _, c := range []struct{ spec, name, want string }{
		{"./cmd.Order", "Order", "main.Order"},
		{"./internal/shop.secret", "Secret", "shop.secret"},
		{"./internal/shop.Box[secret]", "BoxSecret", "shop.Box[shop.secret]"},
		{"./internal/shop.Box[map[string][]*lib.Money]", "BoxStringMoney", "shop.Box[map[string][]*lib.Money]"},
		{"./internal/shop.Box[./cmd.Order]", "BoxOrder", "shop.Box[main.Order]"},
		{"example.com/lib.Page[shop.Box[ time.Time ]]", "PageBoxTime", "lib.Page[shop.Box[time.Time]]"},
	} {
		l := load(t, app, c.spec)
		if got := types.TypeString(l.Type, (*types.Package).Name); got != c.want || l.Name != c.name {
			t.Errorf("%s: got %s, named %s", c.spec, got, l.Name)
		}
		l.Overlay[filepath.Join(app, "user", "u.go")] = fmt.Appendf(nil, "package user\nimport u %q\nvar _ u.%s", l.Package.Path(), l.Exported)
		replace, scratch := map[string]string{}, t.TempDir()
		for path, content := range l.Overlay {
			replace[path] = filepath.Join(scratch, fmt.Sprint(len(replace)))
			if err := os.WriteFile(replace[path], content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		overlay, _ := json.Marshal(map[string]any{"Replace": replace})
		if err := os.WriteFile(filepath.Join(scratch, "overlay"), overlay, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := (gocmd.Runner{Dir: app}).Run(t.Context(), "build", "-trimpath", "-overlay", filepath.Join(scratch, "overlay"), "./user"); err != nil {
			t.Errorf("%s: %v", c.spec, err)
		}
	}
}

func TestLoadInAWorkspace(t *testing.T) {
	for _, work := range []string{"use ./app\nuse ./lib\n", "use ./app\nreplace example.com/lib => ./lib\n"} {
		mod := "module example.com/app\ngo 1.22\n"
		if strings.Contains(work, "replace") {
			mod += "require example.com/lib v1.0.0\n"
		}
		root := tree(t, project, map[string]string{"go.work": "go 1.22\n" + work, "app/go.mod": mod})
		l := load(t, root, "example.com/app/internal/shop.Order")
		wantPrice(t, l)
		if l.WorkFile != filepath.Join(root, "go.work") || l.ModuleDir != filepath.Join(root, "app") {
			t.Errorf("got %+v", l)
		}
	}
}

func TestLoadFromVendor(t *testing.T) {
	l := load(t, tree(t, map[string]string{
		"go.mod":                        "module example.com/app\ngo 1.22\nrequire example.com/lib v1.0.0\n",
		"shop.go":                       shop,
		"vendor/modules.txt":            "# example.com/lib v1.0.0\n## explicit; go 1.22\nexample.com/lib\n",
		"vendor/example.com/lib/lib.go": lib,
	}), ".Order")
	if wantPrice(t, l); !l.Vendored {
		t.Error("not Vendored")
	}
}

func TestLoadLeavesAnUntidyModuleAlone(t *testing.T) {
	root := tree(t, project, map[string]string{"app/go.mod": "module example.com/app\ngo 1.22\nreplace example.com/lib => ../lib\n"})
	t.Setenv("GOFLAGS", "-mod=mod")
	if _, err := Load(t.Context(), root, "./app/internal/shop.Order"); err != nil {
		t.Errorf("under -mod=mod: %v", err)
	}
	t.Setenv("GOFLAGS", "-mod=readonly")
	_, err := Load(t.Context(), root, "./app/internal/shop.Order")
	wantError(t, "untidy", err, "example.com/lib")
}

func TestLoadErrors(t *testing.T) {
	root := tree(t, project)
	for spec, want := range map[string]string{
		"Order":                          "such as ./shop.Order",
		"./app.go":                       "does not name a type",
		"./nowhere.Order":                "there is no folder",
		"./empty.Order":                  "no package",
		"example.com/nowhere.Order":      "no package example.com/nowhere",
		"-x.Order":                       "no package -x",
		"example.com/app/....Order":      "name one",
		"./internal/shop.Ordre":          "did you mean Order?",
		"./internal/shop.order":          "did you mean Order or OrderLine?",
		"./internal/shop.Customer":       "it has ",
		"./internal/shop.Value":          "not a type",
		"./internal/shop.Box":            "Box is generic",
		"./internal/shop.Box[lib.T]":     "has no type T",
		"./internal/shop.Box[int,]":      "a type is missing",
		"./internal/shop.Box[int,int]":   "Box takes 1 type argument",
		"./internal/shop.Box[no.T]":      "no package no",
		"./internal/shop.Order[int]":     "Order takes 0 type arguments",
		"./internal/shop.Set[[]int]":     "does not satisfy comparable",
		"./internal/shop.Box[lib.cents]": "lib.cents is not exported",
		"./broken.Order":                 "does not compile: ./b.go:3",
		"./garbled.Order":                "does not compile: ./g.go:2",
		"./needy.Order":                  "b.go:3",
		"./lacking.Order":                "example.com/absent",
		"example.com/lib/internal/x.X":   "internal to another module",
		"../.Order":                      "is in no Go module",
	} {
		_, err := Load(t.Context(), filepath.Join(root, "app"), spec)
		wantError(t, spec, err, want)
	}
	t.Setenv("PATH", root)
	_, err := Load(t.Context(), root, "./app.Order")
	wantError(t, "an empty PATH", err, "needs the go command")
}
