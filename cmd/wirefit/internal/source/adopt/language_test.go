package adopt

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

func TestConstrain(t *testing.T) {
	for source, want := range map[string]string{
		"// Licence.\n\n// Package p is.\npackage p\n":       "// Licence.\n\nNOTE//go:build go1.21\n\n// Package p is.\npackage p\n",
		"/* Licence. */\n\npackage p\n":                      "NOTE//go:build go1.21\n\n/* Licence. */\n\npackage p\n",
		"//go:build a || b\n// +build a b\n\npackage p\n":    "NOTE//go:build (a || b) && go1.21\n\npackage p\n",
		"// +build a\r\n// +build !b\r\n\r\npackage p\r\n":   "NOTE//go:build a && !b && go1.21\r\n\r\npackage p\r\n",
		"\ufeffpackage p\n\n// +build late\n\nvar  x  int\n": "\ufeffNOTE//go:build go1.21\n\npackage p\n\n// +build late\n\nvar  x  int\n",
	} {
		got, err := constrain([]byte(source), "go1.21", "why")
		const note = "// This file keeps its version of Go: why."
		if short := strings.NewReplacer(note+"\n", "NOTE", note+"\r\n", "NOTE").Replace(string(got)); err != nil || short != want {
			t.Errorf("got %q, %v; want %q", short, err, want)
		}
	}
}

func TestNoticesLoopVariables(t *testing.T) {
	for body, want := range map[string]bool{
		"keep(v, v.n, v.array[0], v.list[:], &v.list[0], &v.p.n)": false,
		"v.read(); v.p.write()":                                   false,
		"v := v; keep(&v, func() { keep(v) })":                    false,
		"func() { keep(v) }()":                                    false,
		"go func(v T) { keep(&v) }(v)":                            false,
		"keep(&v)":                                                true,
		"keep(&(v.array[0]))":                                     true,
		"keep(v.array[:])":                                        true,
		"v.write()":                                               true,
		"keep(func() { keep(v) })":                                true,
		"defer func() { keep(v) }()":                              true,
		"keep(v); for i := 0; ; i++ { go func() { keep(i) }() }":  true,
	} {
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, "", `package p
			type T struct { n int; array [1]int; list []int; p *T }
			func (T) read() {}
			func (*T) write() {}
			func keep(...any) {}
			func f(all []T) { for _, v := range all { `+body+` } }`, 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}
		if _, err := new(types.Config).Check("p", positions, []*ast.File{syntax}, info); err != nil {
			t.Fatal(err)
		}
		if got := noticesLoopVariables(&file{File: &gotype.File{Syntax: syntax}, info: info}); got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}
