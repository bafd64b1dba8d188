package gotype

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestLoadPackages(t *testing.T) {
	dir := tree(t, map[string]string{
		"go.work":           "go 1.22\nuse ./app",
		"app/go.mod":        "module example.com/app\ngo 1.22",
		"app/a/a.go":        "package a\nimport \"example.com/app/b\"\nvar A = b.B",
		"app/a/a_test.go":   "package a\nvar Inner = A",
		"app/a/x_test.go":   "package a_test\nimport \"example.com/app/a\"\nvar _ = a.Inner",
		"app/a/ignored.go":  "//go:build ignore\npackage a",
		"app/b/b.go":        "package b\nvar B int\nfunc f() int { return \"\" }",
		"app/unused/one.go": "package unused",
	})
	describe := func(dir string, tests bool, patterns ...string) (files []string) {
		program, err := LoadPackages(t.Context(), dir, patterns, tests)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range program.Packages {
			for _, f := range p.Files {
				files = append(files, fmt.Sprint(filepath.Base(f.Path), " ", p.Named, p.Test, len(p.Ignored), len(p.Errors)))
			}
		}
		return files
	}
	want := []string{"b.go false false 0 1", "a.go true false 1 0", "a_test.go true true 0 0", "x_test.go true true 0 0"}
	if got := describe(filepath.Join(dir, "app"), true, "./a"); !slices.Equal(got, want) {
		t.Errorf("with tests: got %q, want %q", got, want)
	}
	if got := describe(dir, false); len(got) != 3 {
		t.Errorf("in the workspace: got %q", got)
	}
	for pattern, want := range map[string]string{"./absent": "no package ./absent", "fmt": "fmt matches no package of the module"} {
		_, err := LoadPackages(t.Context(), filepath.Join(dir, "app"), []string{pattern}, false)
		wantError(t, pattern, err, want)
	}
}
