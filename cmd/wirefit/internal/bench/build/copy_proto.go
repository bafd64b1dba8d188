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
	vtprotobufCopy = newVtprotobufCopy("vtprotobuf", false)
	// Pools change the code of UnmarshalVT, so the default calls must not have them.
	pooledCopy = newVtprotobufCopy("vtpool", true)
)

func newVtprotobufCopy(dir string, pooled bool) *typeCopy {
	return &typeCopy{
		dir: dir, needs: []string{"./" + protobufAdapter, vtprotobufTool}, prepare: prepareGenerated,
		generate: func(ctx context.Context, w *Workspace, src *sourceSet) error {
			return generateVtprotobuf(ctx, w, src, pooled)
		},
		unsupported: ": its generated code does not compile",
	}
}

// schema returns the text of the .proto file that is generated from a root, and the
// name of its message.
func (set *typeSet) schema(root string) (text, message string, err error) {
	t, err := set.describe(root)
	if err != nil {
		return "", "", err
	}
	return t.Proto(protoPackage(root))
}

// message returns a root's message, given or generated, and the parameters that lay out its code
// beneath dir. Each root gets its own packages, so that names cannot clash, and code that does
// not compile fails only its own rows.
func (set *typeSet) message(root, dir string) (p Proto, layout []string, err error) {
	p, given := set.Protos[root]
	if !given {
		text, name, err := set.schema(root)
		if err != nil {
			return p, nil, err
		}
		if p.Files, err = protofile.CompileText(map[string]string{root + ".proto": text}); err != nil {
			return p, nil, err
		}
		p.Message = protoreflect.FullName(protoPackage(root)).Append(protoreflect.FullName(name).Name())
	}
	return p, p.Files.Layout(set.path, path.Join(dir, "pb"+root)), nil
}

// protoc adds protoc-gen-go's code for a root beneath dir, and names its type.
func (src *sourceSet) protoc(root, dir string) (importPath, name string, err error) {
	p, layout, err := src.message(root, dir)
	if err != nil {
		return "", "", err
	}
	output, err := p.Files.Go(layout...)
	if err != nil {
		return "", "", err
	}
	for name, text := range output {
		src.files[name] = []byte(text)
	}
	return p.Files.GoType(p.Message, layout...)
}

func (src *sourceSet) adapterFunc(name string) string {
	return src.use(path.Join(module, protobufAdapter), name)
}

// listGiven adds a root whose values come from Protobuf.
func (src *sourceSet) listGiven(root, typ, message string, fields ...string) {
	for _, name := range []string{"Load", "Show"} {
		fields = append(fields, fmt.Sprintf("%s: %s(new(%s))", name, src.adapterFunc(name), message))
	}
	src.list(root, typ, fields...)
}

func prepareGenerated(src *sourceSet) error {
	for _, root := range src.protoRoots() {
		importPath, name, err := src.protoc(root, src.dir)
		if err != nil {
			return err
		}
		if _, given := src.Protos[root]; given {
			src.listGiven(root, src.use(importPath, name), src.use(importPath, name))
			continue
		}
		t, err := src.describe(root)
		if err != nil {
			return err
		}
		bridge, err := t.BridgeToGenerated("bridge", protoPackage(root), importPath)
		if err != nil {
			return err
		}
		src.converts = true
		src.listBridged(root, bridge, "Validate: "+src.adapterFunc("RejectUnknown"))
	}
	return nil
}

func preparePlain(src *sourceSet) error {
	for _, root := range src.Roots {
		if err := src.listPlain(root); err != nil {
			return err
		}
	}
	return nil
}

func (src *sourceSet) listPlain(root string) error {
	if p, given := src.Protos[root]; given {
		if !p.Plain {
			return nil
		}
		importPath, name, err := src.protoc(root, protobufDir)
		src.listGiven(root, src.own(root), src.use(importPath, name))
		return err
	}
	t, err := src.describe(root)
	if err != nil {
		return err
	}
	if !t.Numbered() {
		return src.listMirrored(root, path.Join(src.dir, "mirror"+root))
	}
	src.list(root, src.own(root))
	return nil
}

// generateVtprotobuf runs the plugin as protoc would.
func generateVtprotobuf(ctx context.Context, w *Workspace, src *sourceSet, pooled bool) error {
	generated := files{}
	for _, root := range src.protoRoots() {
		p, layout, err := src.message(root, src.dir)
		if err != nil {
			return err
		}
		output, err := w.runPlugin(ctx, vtprotobufTool, p.Files.Request(vtprotobufParameters(layout, pooled)...))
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
	return w.removeBroken(ctx, src.typeSet, generated)
}

// vtprotobufParameters adds the plugin's own to those of a layout. Pools are for every message
// in the layout's packages, which leaves out the well-known ones.
func vtprotobufParameters(layout []string, pooled bool) []string {
	const features = "features=marshal+unmarshal+unmarshal_unsafe+size"
	if !pooled {
		return append(layout, features)
	}
	parameters := append(slices.Clone(layout), features+"+pool")
	for _, parameter := range layout {
		if mapping, _, ok := strings.Cut(parameter, ";"); ok { // Mfile=path;name
			parameters = append(parameters, "pool="+mapping[strings.LastIndex(mapping, "=")+1:]+".*")
		}
	}
	return parameters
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
func (w *Workspace) removeBroken(ctx context.Context, set *typeSet, generated files) error {
	if len(generated) == 0 {
		return errors.New("the plugin wrote nothing")
	}
	args := []string{"-e", "-export", "-f", "{{if not .Export}}{{.ImportPath}}{{end}}"}
	for name := range generated {
		args = append(args, set.importPath(path.Dir(name)))
	}
	listed, err := w.tool.build(ctx, "list", args...)
	if err != nil {
		return err
	}
	broken := strings.Fields(string(listed))
	for name := range generated {
		if slices.Contains(broken, set.importPath(path.Dir(name))) {
			if err := os.Remove(filepath.Join(w.moduleDir(), CopiesDir, filepath.FromSlash(name))); err != nil {
				return err
			}
		}
	}
	return nil
}
