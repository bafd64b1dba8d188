//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"testing"
)

// TestWholeAPI reads the exports of both packages from the compiler, so that it fails when a
// release of Go adds one.
func TestWholeAPI(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path)
		list.Stderr = t.Output()
		file, err := list.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(string(bytes.TrimSpace(file)))
	})
	exports := func(path string) *types.Scope {
		p, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		return p.Scope()
	}
	theirs, ours := exports("encoding/json/v2"), exports("github.com/wirefit/wirefit/json/v2")
	if theirs.Lookup("Unmarshal") == nil {
		t.Fatalf("encoding/json/v2 exports only %v", theirs.Names())
	}
	for _, name := range theirs.Names() {
		want, got := theirs.Lookup(name), ours.Lookup(name)
		if want.Exported() && (reflect.TypeOf(got) != reflect.TypeOf(want) || !types.Identical(got.Type(), want.Type())) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
