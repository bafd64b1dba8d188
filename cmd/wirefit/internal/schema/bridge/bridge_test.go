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
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

const testModule = "github.com/wirefit/wirefit/zootest"

// A program runs the bridges of many types; see
// testdata/module/driver for what it checks.
type program struct {
	*testing.T
	dir            string
	imports, calls string
}

func TestBridgesRoundTrip(t *testing.T) {
	p := &program{T: t, dir: t.TempDir()}
	checkout, err := filepath.Abs("../../../../..")
	p.check(err)
	p.check(os.CopyFS(p.dir, os.DirFS("testdata/module")))
	p.write("go.mod", "module "+testModule+"\ngo 1.26.0\n")
	p.write("go.work", fmt.Sprintf("go 1.26.0\nuse .\nuse %q\nuse %q\n", checkout, filepath.Join(checkout, "cmd", "wirefit")))
	t.Setenv("GOWORK", filepath.Join(p.dir, "go.work"))

	p.addZoo()
	p.addSuite()
	p.addInferred("odd", [][]byte{
		[]byte(`{"名字":[{"x":1},null],"+1":[[null,1.5]],"type":{"1":null,"2":["2020-01-02T03:04:05Z",null]},"m":1,"M":"","Msgsize":[1,"x"]}`),
	})
	p.addPublicSamples()

	p.write("main.go", fmt.Sprintf("package main\nimport (%q\n%s)\nfunc main() { edges()\n%s}", testModule+"/driver", p.imports, p.calls))
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags="+testModule+"/...=-N -l", ".")
	cmd.Dir = p.dir
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func (p *program) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *program) write(name, text string) { p.check(protofile.Output{name: text}.Write(p.dir)) }

func (p *program) add(id string, pkg *types.Package, name string, samples [][]byte) *Type {
	typ, base := New(pkg.Scope().Lookup(name).Type(), pkg, name), testModule+"/"+id
	mirror, _, err := typ.Mirror("mirror", name)
	p.check(err)
	toMirror, err := typ.BridgeToMirror("mirrored", base+"/mirror", name)
	p.check(err)
	toGenerated, err := typ.BridgeToGenerated("generated", id, base+"/target")
	p.check(err)
	text, message, err := typ.Proto(id)
	p.check(err)
	files, err := protofile.CompileText(map[string]string{id + ".proto": text})
	p.check(err)
	if first := files[0].Messages().Get(0).Name(); string(first) != message {
		p.Errorf("%s: the root is %s, not %s", id, first, message)
	}
	code, err := files.Go("module="+testModule, "M"+id+".proto="+base+"/target;pb")
	p.check(err)
	p.check(code.Write(p.dir))
	p.check(protofile.Output{
		"mirror/mirror.go": string(mirror), "mirrored/bridge.go": string(toMirror), "generated/bridge.go": string(toGenerated),
		"schema.proto": text, "samples": string(bytes.Join(samples, []byte("\n"))),
	}.Write(filepath.Join(p.dir, id)))
	p.imports += fmt.Sprintf("m%s %q\ng%[1]s %[3]q\n", id, base+"/mirrored", base+"/generated")
	p.calls += fmt.Sprintf("driver.Run(driver.Case{%q, %v, %v}, driver.NewBridge(m%[1]s.To, m%[1]s.From), driver.NewBridge(g%[1]s.To, g%[1]s.From))\n",
		id, typ.Numbered(), typ.Wrapped())
	return typ
}

func (p *program) addZoo() {
	zoo, err := gotype.Load(p.Context(), p.dir, "./zoo.Order")
	p.check(err)
	for _, name := range []string{"numbered.go", "plain.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.dir, "zoo", name), nil, parser.ParseComments)
		p.check(err)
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
			if numbered := p.add("zoo"+root, zoo.Package, root, samples).Numbered(); numbered != (name == "numbered.go") {
				p.Errorf("%s of %s: Numbered is %v", root, name, numbered)
			}
		}
	}
}

func (p *program) addSuite() {
	model, err := gotype.Load(p.Context(), p.dir, "github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model.Order")
	p.check(err)
	added := map[string]bool{}
	for _, w := range workload.Binary() {
		if name := w.Type(); !added[name] {
			added[name] = true
			messages := w.Messages(1)
			if !p.add("suite"+name, model.Package, name, messages[:min(len(messages), 20)]).Numbered() {
				p.Errorf("the suite's %s is not Numbered", name)
			}
		}
	}
}

func (p *program) addInferred(id string, messages [][]byte) {
	inferred, err := infer.Infer(messages, infer.Options{})
	p.check(err)
	src, err := inferred.GoForHarness("model")
	p.check(err)
	p.write(id+"/model/model.go", string(src))
	pkg, err := gotype.Check(p.Context(), testModule+"/"+id+"/model", map[string][]byte{"model.go": src})
	p.check(err)
	if typ := p.add(id, pkg, "Message", messages); typ.Numbered() == typ.Wrapped() {
		p.Errorf("%s: Numbered and Wrapped are both %v", id, typ.Numbered())
	}
}

func (p *program) addPublicSamples() {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		p.Log("WIREFIT_TESTDATA is not set, so the public samples are left out")
		return
	}
	names, _ := filepath.Glob(filepath.Join(root, "samples", "*json"))
	if len(names) == 0 {
		p.Fatal("WIREFIT_TESTDATA has no samples")
	}
	for _, name := range names {
		set, err := records.Load(p.Context(), []string{name}, records.Options{})
		p.check(err)
		p.addInferred(protoprint.FieldName(filepath.Base(name)), set.Messages)
	}
}
