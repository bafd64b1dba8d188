package bridge

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const testModule = "github.com/wirefit/wirefit/zootest"

// A trial is one program that runs the bridges of many types; see
// testdata/module/driver for what it checks.
type trial struct {
	*testing.T
	dir            string
	imports, calls string
}

func TestBridgesRoundTrip(t *testing.T) {
	tr := &trial{T: t, dir: t.TempDir()}
	checkout, err := filepath.Abs("../../../../..")
	tr.check(err)
	tr.check(os.CopyFS(tr.dir, os.DirFS("testdata/module")))
	tr.write("go.mod", "module "+testModule+"\ngo 1.26.0\n")
	tr.write("go.work", fmt.Sprintf("go 1.26.0\nuse .\nuse %q\nuse %q\n", checkout, filepath.Join(checkout, "cmd", "wirefit")))
	t.Setenv("GOWORK", filepath.Join(tr.dir, "go.work"))

	tr.addZoo()
	tr.addSuite()
	tr.addInferred("odd", [][]byte{
		[]byte(`{"名字":[{"x":1},null],"+1":[[null,1.5]],"type":{"1":null,"2":["2020-01-02T03:04:05Z",null]},"m":1,"M":"","Msgsize":[1,"x"]}`),
	})
	tr.addPublicSamples()

	tr.write("main.go", fmt.Sprintf("package main\nimport (%q\n%s)\nfunc main() { edges()\n%s}", testModule+"/driver", tr.imports, tr.calls))
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags="+testModule+"/...=-N -l", ".")
	cmd.Dir = tr.dir
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func (tr *trial) check(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

func (tr *trial) write(name, text string) { tr.check(protofile.Output{name: text}.Write(tr.dir)) }

func (tr *trial) add(id string, pkg *types.Package, name string, samples [][]byte) *Type {
	typ, base := New(pkg.Scope().Lookup(name).Type(), pkg, name), testModule+"/"+id
	mirror, _, err := typ.Mirror("mirror", name)
	tr.check(err)
	toMirror, err := typ.BridgeToMirror("mirrored", base+"/mirror", name)
	tr.check(err)
	toGenerated, err := typ.BridgeToGenerated("generated", id, base+"/carrier")
	tr.check(err)
	text, message, err := typ.Proto(id)
	tr.check(err)
	files, err := protofile.CompileText(map[string]string{id + ".proto": text})
	tr.check(err)
	if first := files[0].Messages().Get(0).Name(); string(first) != message {
		tr.Errorf("%s: the root is %s, not %s", id, first, message)
	}
	code, err := files.Go("module="+testModule, "M"+id+".proto="+base+"/carrier;pb")
	tr.check(err)
	tr.check(code.Write(tr.dir))
	tr.check(protofile.Output{
		"mirror/mirror.go": string(mirror), "mirrored/bridge.go": string(toMirror), "generated/bridge.go": string(toGenerated),
		"schema.proto": text, "samples": string(bytes.Join(samples, []byte("\n"))),
	}.Write(filepath.Join(tr.dir, id)))
	tr.imports += fmt.Sprintf("m%s %q\ng%[1]s %[3]q\n", id, base+"/mirrored", base+"/generated")
	tr.calls += fmt.Sprintf("driver.Run(driver.Case{%q, %v, %v}, driver.NewBridge(m%[1]s.To, m%[1]s.From), driver.NewBridge(g%[1]s.To, g%[1]s.From))\n",
		id, typ.Numbered(), typ.Wrapped())
	return typ
}

func (tr *trial) addZoo() {
	zoo, err := gotype.Load(tr.Context(), tr.dir, "./zoo.Order")
	tr.check(err)
	for _, name := range []string{"numbered.go", "plain.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(tr.dir, "zoo", name), nil, parser.ParseComments)
		tr.check(err)
		for _, decl := range file.Decls {
			d, ok := decl.(*ast.GenDecl)
			if !ok || !strings.HasPrefix(d.Doc.Text(), "sample: ") {
				continue
			}
			root := d.Specs[0].(*ast.TypeSpec).Name.Name
			samples := bytes.Split([]byte(d.Doc.Text()), []byte("sample: "))[1:]
			for i := range samples {
				samples[i] = bytes.TrimSpace(samples[i])
			}
			if numbered := tr.add("zoo"+root, zoo.Package, root, samples).Numbered(); numbered != (name == "numbered.go") {
				tr.Errorf("%s of %s: Numbered is %v", root, name, numbered)
			}
		}
	}
}

func (tr *trial) addSuite() {
	model, err := gotype.Load(tr.Context(), tr.dir, "github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model.Order")
	tr.check(err)
	added := map[string]bool{}
	for _, w := range workload.Binary() {
		if name := w.Type(); !added[name] {
			added[name] = true
			messages := w.Messages(1)
			if !tr.add("suite"+name, model.Package, name, messages[:min(len(messages), 20)]).Numbered() {
				tr.Errorf("the suite's %s is not Numbered", name)
			}
		}
	}
}

func (tr *trial) addInferred(id string, messages [][]byte) {
	inferred, err := infer.Infer(messages, infer.Options{})
	tr.check(err)
	src, err := inferred.Go("model")
	tr.check(err)
	tr.write(id+"/model/model.go", string(src))
	pkg, err := gotype.Check(tr.Context(), testModule+"/"+id+"/model", map[string][]byte{"model.go": src})
	tr.check(err)
	if typ := tr.add(id, pkg, "Message", messages); typ.Numbered() == typ.Wrapped() {
		tr.Errorf("%s: Numbered and Wrapped are both %v", id, typ.Numbered())
	}
}

func (tr *trial) addPublicSamples() {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		tr.Log("WIREFIT_TESTDATA is not set, so the public samples are left out")
		return
	}
	names, _ := filepath.Glob(filepath.Join(root, "samples", "*json"))
	if len(names) == 0 {
		tr.Fatal("WIREFIT_TESTDATA has no samples")
	}
	for _, name := range names {
		set, err := records.Load(tr.Context(), []string{name}, records.Options{})
		tr.check(err)
		tr.addInferred(naming.Snake(filepath.Base(name)), set.Messages)
	}
}
