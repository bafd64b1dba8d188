package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const (
	protobufDir     = "protobuf"
	protobufAdapter = harnessDir + "/peer/protobufgo"
	vtprotobufTool  = "github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto"
)

var (
	protobufCopy   = &typeCopy{dir: protobufDir, needs: []string{"./" + protobufAdapter}, prepare: prepareGenerated}
	protoPlainCopy = &typeCopy{
		dir: "protoplain", needs: []string{"./" + protobufAdapter}, prepare: preparePlain,
		unsupported: ": it has no plain struct",
	}
	vtprotobufCopy = &typeCopy{
		dir: "vtprotobuf", needs: []string{"./" + protobufAdapter, vtprotobufTool}, prepare: prepareGenerated,
		generate: generateVtprotobuf, unsupported: ": its generated code does not compile",
	}
)

// schema returns the text of the .proto file that is derived from a root, and the
// name of its message.
func (m *typeSet) schema(root string) (text, message string, err error) {
	t, err := m.describe(root)
	if err != nil {
		return "", "", err
	}
	return t.Proto(protoPackage(root))
}

// message returns a root's message, given or derived, and the parameters that lay out its code
// beneath dir. Each root gets its own packages, so that names cannot clash, and code that does
// not compile fails only its own rows.
func (m *typeSet) message(root, dir string) (p Proto, layout []string, err error) {
	p, given := m.Protos[root]
	if !given {
		text, name, err := m.schema(root)
		if err != nil {
			return p, nil, err
		}
		if p.Files, err = protofile.CompileText(map[string]string{root + ".proto": text}); err != nil {
			return p, nil, err
		}
		p.Message = protoreflect.FullName(protoPackage(root)).Append(protoreflect.FullName(name).Name())
	}
	return p, p.Files.Layout(m.path, path.Join(dir, "pb"+root)), nil
}

// protoc adds protoc-gen-go's code for a root beneath dir, and names its type.
func (d *sourceSet) protoc(root, dir string) (importPath, name string, err error) {
	p, layout, err := d.message(root, dir)
	if err != nil {
		return "", "", err
	}
	output, err := p.Files.Go(layout...)
	if err != nil {
		return "", "", err
	}
	for name, text := range output {
		d.files[name] = []byte(text)
	}
	return p.Files.GoType(p.Message, layout...)
}

func (d *sourceSet) adapterFunc(name string) string {
	return d.use(path.Join(module, protobufAdapter), name)
}

// listGiven adds a root whose values come from Protobuf.
func (d *sourceSet) listGiven(root, typ, message string, fields ...string) {
	for _, name := range []string{"Load", "Show"} {
		fields = append(fields, fmt.Sprintf("%s: %s(new(%s))", name, d.adapterFunc(name), message))
	}
	d.list(root, typ, fields...)
}

func prepareGenerated(d *sourceSet) error {
	for _, root := range d.protoRoots() {
		importPath, name, err := d.protoc(root, d.dir)
		if err != nil {
			return err
		}
		if _, given := d.Protos[root]; given {
			d.listGiven(root, d.use(importPath, name), d.use(importPath, name))
			continue
		}
		t, err := d.describe(root)
		if err != nil {
			return err
		}
		bridge, err := t.BridgeToGenerated("bridge", protoPackage(root), importPath)
		if err != nil {
			return err
		}
		d.converts = true
		d.listBridged(root, bridge, "Audit: "+d.adapterFunc("Known"))
	}
	return nil
}

func preparePlain(d *sourceSet) error {
	for _, root := range d.Roots {
		if err := d.listPlain(root); err != nil {
			return err
		}
	}
	return nil
}

func (d *sourceSet) listPlain(root string) error {
	if p, given := d.Protos[root]; given {
		if !p.Plain {
			return nil
		}
		importPath, name, err := d.protoc(root, protobufDir)
		d.listGiven(root, d.own(root), d.use(importPath, name))
		return err
	}
	t, err := d.describe(root)
	if err != nil {
		return err
	}
	if !t.Numbered() {
		return d.listMirrored(root, path.Join(d.dir, "mirror"+root))
	}
	d.list(root, d.own(root))
	return nil
}

// generateVtprotobuf runs the plugin as protoc would.
func generateVtprotobuf(ctx context.Context, w *Workspace, d *sourceSet) error {
	generated := files{}
	for _, root := range d.protoRoots() {
		p, layout, err := d.message(root, d.dir)
		if err != nil {
			return err
		}
		output, err := w.runPlugin(ctx, vtprotobufTool, p.Files.Request(append(layout, "features=marshal+unmarshal+unmarshal_unsafe+size")...))
		if err != nil {
			return err
		}
		for name, text := range output {
			generated[name] = []byte(text)
		}
	}
	if err := w.writeFiles(generated); err != nil {
		return err
	}
	return w.removeBroken(ctx, d.typeSet, generated)
}

func (w *Workspace) runPlugin(ctx context.Context, plugin string, request *pluginpb.CodeGeneratorRequest) (protofile.Output, error) {
	wire, err := proto.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := w.runGenerator(ctx, bytes.NewReader(wire), plugin)
	if err != nil {
		return nil, err
	}
	response := new(pluginpb.CodeGeneratorResponse)
	if err := proto.Unmarshal(reply, response); err != nil {
		return nil, err
	}
	return protofile.OutputOf(response)
}

// removeBroken deletes a plugin's output from the packages that do not compile with it.
func (w *Workspace) removeBroken(ctx context.Context, m *typeSet, generated files) error {
	if len(generated) == 0 {
		return errors.New("the plugin wrote nothing")
	}
	args := []string{"-e", "-export", "-f", "{{if not .Export}}{{.ImportPath}}{{end}}"}
	for name := range generated {
		args = append(args, m.importPath(path.Dir(name)))
	}
	listed, err := w.tool.build(ctx, "list", args...)
	if err != nil {
		return err
	}
	broken := strings.Fields(string(listed))
	for name := range generated {
		if slices.Contains(broken, m.importPath(path.Dir(name))) {
			if err := os.Remove(filepath.Join(w.moduleDir(), CopiesDir, filepath.FromSlash(name))); err != nil {
				return err
			}
		}
	}
	return nil
}
