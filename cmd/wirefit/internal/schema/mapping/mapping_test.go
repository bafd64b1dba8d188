package mapping

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const till = `package main

import (
	"fmt"
	"os"

	"example.com/store/internal/page"
	"golang.org/x/mod/module"
	"google.golang.org/protobuf/types/known/structpb"
)

type state uint8

const (
	open state = iota + 1
	closed
)

type till struct {
	State   state
	Grid    [][]int32
	Extra   *structpb.Struct
	Version module.Version
}

var _ page.Page[till]

func init() {
	fmt.Print("starting")
	if os.Getenv("TILL_NEEDS") != "" {
		panic("no database")
	}
}

func main() { panic("main has run") }
`

// newStore writes a module whose dependencies are among the command's own, and so in the cache.
func newStore(t *testing.T) string {
	t.Helper()
	mod, err := os.ReadFile("../../../go.mod")
	sum, errSum := os.ReadFile("../../../go.sum")
	if err != nil || errSum != nil {
		t.Fatal(err, errSum)
	}
	_, requirements, _ := strings.Cut(string(mod), "\nrequire")
	dir := filepath.Join(t.TempDir(), "my store")
	files := protofile.Output{
		"go.mod": "module example.com/store\ngo 1.26.0\nrequire" + requirements, "go.sum": string(sum),
		"cmd/till/main.go":      strings.ReplaceAll(till, "\n", "\r\n"),
		"internal/page/page.go": "package page\n\ntype Page[T any] struct{ Items []T }\n",
	}
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, _ error) error {
			if text, _ := os.ReadFile(filepath.Join(dir, name)); !d.IsDir() && string(text) != files[name] {
				t.Errorf("%s was written", name)
			}
			return nil
		})
	})
	t.Setenv("GOWORK", "off")
	return dir
}

func describe(t *testing.T, user *gotype.Loaded, overlay map[string][]byte) (*Description, error) {
	t.Helper()
	p, err := Build(t.Context(), user, overlay)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	return p.Describe(t.Context(), "store.v1")
}

func TestDescribeAnInstanceInPackageMain(t *testing.T) {
	user, err := gotype.Load(t.Context(), newStore(t), "./internal/page.Page[main.till]")
	if err != nil {
		t.Fatal(err)
	}
	numbers, err := numbering.Assign(user, numbering.Options{})
	if err != nil {
		t.Fatal(err)
	}

	d, err := describe(t, user, Overlay(user, numbers.Edits, numbers.Locked))
	if err != nil || d.Proto.Refusal != "" {
		t.Fatal(err, d)
	}
	for _, want := range []string{
		"package store.v1;", "repeated Till items = 1;", "State state = 1;", "STATE_UNSPECIFIED = 0;\n  STATE_OPEN = 1;\n  STATE_CLOSED = 2;",
		"// wirefit:unwrap\nmessage Int32List", "google.protobuf.Struct extra = 3;", "string path = 1;",
	} {
		if !strings.Contains(d.Proto.Text, want) {
			t.Errorf("no %q in\n%s", want, d.Proto.Text)
		}
	}
	if f := d.Root.Fields[0].Type.Elem.Fields[3]; f.Number != 4 || f.Var.Name() != "Version" || f.Type.Name != "module.Version" || d.Proto.Message.FullName() != "store.v1.Page" {
		t.Errorf("got the field %+v in %s", f, d.Proto.Message.FullName())
	}

	// The struct of the other module has no numbers without its edits.
	if d, err = describe(t, user, Overlay(user, numbers.Edits)); err != nil || !strings.Contains(d.Proto.Refusal, "module.Version.Path") {
		t.Errorf("got %+v, %v", d, err)
	}

	t.Setenv("TILL_NEEDS", "a database")
	if _, err = describe(t, user, Overlay(user, numbers.Edits)); err == nil || !strings.Contains(err.Error(), "panic: no database") {
		t.Errorf("an init that panics: %v", err)
	}
}
