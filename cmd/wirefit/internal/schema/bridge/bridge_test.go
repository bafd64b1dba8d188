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
	"path"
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
	added          []added
}

type added struct {
	id string
	*Type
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

	// The first program has the library print the schemas, from which the second is generated.
	p.run("schemas/main.go", p.calls)
	p.calls = "edges()\n"
	for _, a := range p.added {
		p.bind(a.id, a.Type)
	}
	p.run("main.go", p.calls)
}

func (p *program) run(file, body string) {
	p.write(file, fmt.Sprintf("package main\nimport (%q\n%s)\nfunc main() {\n%s}", testModule+"/driver", p.imports, body))
	cmd := exec.CommandContext(p.Context(), "go", "run", "-gcflags="+testModule+"/...=-N -l", "./"+path.Dir(file))
	cmd.Dir = p.dir
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		p.Fatalf("%v\n%s", err, out)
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
	p.check(protofile.Output{
		"mirror/mirror.go": string(mirror), "mirrored/bridge.go": string(toMirror), "samples": string(bytes.Join(samples, []byte("\n"))),
	}.Write(filepath.Join(p.dir, id)))
	p.imports += fmt.Sprintf("m%s %q\n", id, base+"/mirrored")
	p.calls += fmt.Sprintf("driver.WriteSchema[m%s.Own, m%[1]s.Target](%[1]q)\n", id)
	p.added = append(p.added, added{id, typ})
	return typ
}

// bind adds the bridge to the code for the schema that the library printed.
func (p *program) bind(id string, typ *Type) {
	files, err := protofile.Compile(os.DirFS(p.dir), id+"/own.proto")
	own := err == nil
	var bound *Binding
	if own {
		bound, err = typ.Bind(files[0].Messages().Get(0), nil)
	} else {
		files, err = protofile.Compile(os.DirFS(p.dir), id+"/mirror.proto")
		p.check(err)
		bound, err = typ.BindMirror(files[0].Messages().Get(0))
	}
	p.check(err)
	if typ.HasTags() && !own {
		p.Errorf("%s has tags, and the library refuses it", id)
	}
	base := testModule + "/" + id
	parameters := []string{"module=" + testModule, "M" + files[0].Path() + "=" + base + "/target;pb"}
	for file, pkg := range bound.Imports {
		parameters = append(parameters, "M"+file+"="+pkg)
	}
	code, err := files.Go(parameters...)
	p.check(err)
	p.check(code.Write(p.dir))
	toGenerated, err := bound.Bridge("generated", files.Request(parameters...))
	p.check(err)
	p.write(id+"/generated/bridge.go", string(toGenerated))
	p.imports += fmt.Sprintf("g%s %q\n", id, base+"/generated")
	p.calls += fmt.Sprintf("driver.Run(driver.Case{%q, %v, %v}, driver.NewBridge(m%[1]s.To, m%[1]s.From), driver.NewBridge(g%[1]s.To, g%[1]s.From))\n",
		id, own, typ.Wrapped())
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
			p.add("zoo"+root, zoo.Package, root, samples)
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
			if !p.add("suite"+name, model.Package, name, messages[:min(len(messages), 20)]).HasTags() {
				p.Errorf("the suite's %s lacks tags", name)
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
	if typ := p.add(id, pkg, "Message", messages); typ.HasTags() == typ.Wrapped() {
		p.Errorf("%s: HasTags and Wrapped are both %v", id, typ.HasTags())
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
