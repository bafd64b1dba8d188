package gomodule

import (
	"archive/zip"
	"bytes"
	"cmp"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// published are the modules of a proxy. "whole" was split after v1.0.0, and "rpc" needs the part.
var published = map[string]map[string]string{
	"example.com/whole@v1.0.0":      {"go.mod": "", "part/p.go": `package part; const V = "whole"`},
	"example.com/whole/part@v1.0.0": {"go.mod": "", "p.go": `package part; const V = "part"`},
	"example.com/rpc@v1.0.0":        {"go.mod": "require example.com/whole v1.0.0", "r.go": rpcSource("rpc1")},
	"example.com/rpc@v1.1.0":        {"go.mod": "require example.com/whole/part v1.0.0", "r.go": rpcSource("rpc2")},
}

func rpcSource(name string) string {
	return `package rpc; import "example.com/whole/part"; const V = "` + name + ` " + part.V`
}

func write(t *testing.T, dir string, texts map[string]string) {
	t.Helper()
	files := map[string][]byte{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	if err := writeFiles(dir, files); err != nil {
		t.Fatal(err)
	}
}

// useProxy has the go command take modules from a folder.
func useProxy(t *testing.T) {
	dir := t.TempDir()
	for name, files := range published {
		module, version, _ := strings.Cut(name, "@")
		files = maps.Clone(files)
		files["go.mod"] = "module " + module + "\ngo 1.17\n" + files["go.mod"] + "\n"
		var archive bytes.Buffer
		z := zip.NewWriter(&archive)
		for file, text := range files {
			w, _ := z.Create(path.Join(name, file))
			fmt.Fprint(w, text)
		}
		if err := z.Close(); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, module, "@v"), map[string]string{
			version + ".zip": archive.String(), version + ".mod": files["go.mod"], version + ".info": `{"Version":"` + version + `"}`,
		})
	}
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(dir), "/"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	if err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name) // a folder has none
		files[name] = string(data)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestJoin(t *testing.T) {
	useProxy(t)
	const (
		head     = "module example.com/app\ngo 1.26\n"
		requires = "require example.com/rpc v1.0.0\nrequire example.com/whole v1.0.0\n"
		private  = "require example.com/private v1.0.0\n"
	)
	importsPrivate := `package shop; import "example.com/private"; const V = private.V`
	privateModule := map[string]string{"private/go.mod": "module example.com/private\n", "private/p.go": `package private; const V = "private"`}
	for _, test := range []struct {
		name     string
		files    map[string]string
		prepare  string // a go command
		goflags  string
		env      map[string]string
		needs    []string
		overlay  map[string]string
		want     string
		raised   string
		godebug  string
		workLine string
	}{
		{name: "old dependencies stay", prepare: "mod tidy", want: "rpc1 whole"},
		{
			name: "a needed one is raised", prepare: "mod tidy", needs: []string{"example.com/rpc", "example.com/whole/part"},
			want: "rpc2 whole", raised: "[example.com/rpc from v1.0.0 to v1.1.0]",
		},
		{
			name: "past a replacement", files: map[string]string{"app/go.mod": head + "require example.com/rpc v1.1.0\nreplace example.com/rpc => example.com/rpc v1.0.0\n"},
			prepare: "mod tidy", needs: []string{"example.com/rpc"}, want: "rpc2 whole", raised: "[example.com/rpc from v1.0.0 to v1.1.0]",
		},
		{
			name: "old go line", prepare: "mod tidy", want: "rpc1 whole", godebug: "panicnil=1", workLine: "toolchain go1.21.3",
			files: map[string]string{"app/go.mod": "module example.com/app\ngo 1.16\ntoolchain go1.21.3\n" + requires},
		},
		{name: "godebug", files: map[string]string{"app/go.mod": head + "godebug panicnil=1\r\n" + requires}, prepare: "mod tidy", want: "rpc1 whole", godebug: "panicnil=1"},
		{name: "incomplete under -mod=mod", goflags: "-mod=mod", want: "rpc1 whole"},
		{
			name: "vendored and on no server", prepare: "mod vendor", want: "patched",
			files: map[string]string{
				"app/go.mod":             head + private + "replace example.com/private => ../private\n",
				"app/internal/shop/s.go": importsPrivate,
			},
		},
		{
			name: "go env -w", goflags: "-modfile=other.mod -tags=a", env: map[string]string{"GOOS": "js", "GOARCH": "wasm"}, want: "private",
			files: map[string]string{
				"app/go.mod":             head + "require example.com/missing v1.0.0\n",
				"app/other.mod":          head + private + "replace example.com/private => ../private\n",
				"app/internal/shop/s.go": "//go:build a\n\n" + importsPrivate,
			},
		},
		{
			name: "workspace", want: "private", godebug: "panicnil=1",
			files: map[string]string{
				"go.work":                "go 1.26\ngodebug panicnil=1\nuse ./app\nuse ./private\n",
				"app/go.mod":             head + private + "replace example.com/private => ../private\n",
				"app/internal/shop/s.go": importsPrivate,
			},
		},
		{
			name: "an overlay in the module cache", prepare: "mod tidy", want: "edited whole",
			overlay: map[string]string{filepath.Join(os.Getenv("GOMODCACHE"), "example.com", "rpc@v1.0.0", "r.go"): rpcSource("edited")},
		},
		{
			name: "both overlays", goflags: "-overlay=overlay.json", want: "theirs library",
			overlay: map[string]string{"internal/shop/s.go": `package shop; import "` + Library + `"; const V = W + wirefit.V`},
			files: map[string]string{
				"app/go.mod": head, "app/overlay.json": `{"Replace": {"internal/shop/w.go": "w.txt"}}`, "app/w.txt": `package shop; const W = "theirs "`,
			},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			root, dir := filepath.Join(t.TempDir(), "my code"), filepath.Join(t.TempDir(), "the work")
			app := filepath.Join(root, "app")
			write(t, root, privateModule)
			write(t, app, map[string]string{"go.mod": head + requires, "internal/shop/s.go": `package shop; import "example.com/rpc"; const V = rpc.V`})
			write(t, root, test.files)
			if test.prepare != "" {
				if _, err := newRunner(app, "off", goFlags{"-modcacherw"}).Run(t.Context(), strings.Fields(test.prepare)...); err != nil {
					t.Fatal(err)
				}
			}
			if test.prepare == "mod vendor" {
				write(t, app, map[string]string{"vendor/example.com/private/p.go": `package private; const V = "patched"`})
				os.RemoveAll(filepath.Join(root, "private"))
			}
			settings := "GOFLAGS=-modcacherw " + test.goflags + "\n"
			for name, value := range test.env {
				settings += name + "=" + value + "\n"
			}
			write(t, dir, map[string]string{
				"env":            settings,
				"library/go.mod": "module " + Library + "\ngo 1.26.0\nrequire example.com/rpc v1.1.0\nrequire example.com/whole/part v1.0.0\n",
				"library/l.go":   `package wirefit; const V = "library"`,
				"main/m.go":      `package main; import "example.com/app/internal/shop"; func main() { print(shop.V) }`,
			})
			t.Setenv("GOENV", filepath.Join(dir, "env"))
			t.Setenv("GOFLAGS", "")
			before := contents(t, root)

			m, err := Open(t.Context(), filepath.Join(app, "internal", "shop"))
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close()
			o := Options{Packages: []string{"example.com/app/internal/shop"}, Overlay: map[string][]byte{}}
			for name, text := range test.overlay {
				o.Overlay[resolve(app, name)] = []byte(text)
			}
			code, err := m.Resolve(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			j, err := code.Join(t.Context(), Layout{Dir: dir, Library: "library", Programs: "main", Needs: test.needs})
			if err != nil {
				t.Fatal(err)
			}
			program := filepath.Join(dir, "program.exe")
			if _, err := j.Run(t.Context(), "build", "-o", program, "./main"); err != nil {
				t.Fatal(err)
			}
			if got, err := exec.CommandContext(t.Context(), program).CombinedOutput(); err != nil || string(got) != test.want {
				t.Errorf("the program printed %q, want %q (%v)", got, test.want, err)
			}
			if got := fmt.Sprint(j.Raised); got != cmp.Or(test.raised, "[]") {
				t.Errorf("raised %s, want %s", got, test.raised)
			}
			if info, err := buildinfo.ReadFile(program); err != nil || !strings.Contains(info.String(), test.godebug) {
				t.Errorf("no %s in %v (%v)", test.godebug, info, err)
			}
			if work, _ := os.ReadFile(filepath.Join(dir, "go.work")); !strings.Contains(string(work), test.workLine) {
				t.Errorf("no %q in:\n%s", test.workLine, work)
			}
			if !maps.Equal(before, contents(t, root)) {
				t.Error("the user's tree was written to")
			}
		})
	}
}

func TestJoinLibrary(t *testing.T) {
	app, dir := t.TempDir(), t.TempDir()
	write(t, app, map[string]string{
		"go.mod": "module example.com/app\ngo 1.26\nrequire " + Library + " v0.0.0\nreplace " + Library + " => ./old\n", "old/go.mod": "module " + Library + "\n",
		"a.go": "package app; type T struct{ A int }",
	})
	write(t, dir, map[string]string{
		"m.go": `package main; import ("os"; "example.com/app"; "` + Library + `/json"); func main() { b, _ := json.Marshal(app.T{}); os.Stdout.Write(b) }`,
	})
	m, err := Open(t.Context(), app)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	j, err := m.JoinLibrary(t.Context(), dir, Options{Packages: []string{"example.com/app"}})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := j.Run(t.Context(), "run", "."); err != nil || string(got) != `{"A":0}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFlagsKeepTheirQuotes(t *testing.T) {
	got := parseFlags(`--modfile=a.mod '-ldflags=-X a=b' "-gcflags=it's so" -mod=vendor`).portable().String()
	if want := `'-ldflags=-X a=b' "-gcflags=it's so" -mod=readonly -buildvcs=false -trimpath=true`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
