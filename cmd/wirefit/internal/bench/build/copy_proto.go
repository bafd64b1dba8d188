package build

import (
	"bytes"
	"cmp"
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
func (set *typeSet) schema(root, pkg string) (text, message string, err error) {
	t, err := set.describe(root)
	if err != nil {
		return "", "", err
	}
	return t.Proto(pkg)
}

// message returns a root's message, given or else generated in the Protobuf package pkg. The
// file of a generated one has that name too, so that one program can hold two.
func (set *typeSet) message(root, pkg string) (Proto, error) {
	p, given := set.Protos[root]
	if p.Code = cmp.Or(p.Code, root); given {
		return p, nil
	}
	text, name, err := set.schema(root, pkg)
	if err != nil {
		return p, err
	}
	p.Message = protoreflect.FullName(pkg).Append(protoreflect.FullName(name).Name())
	p.Files, err = protofile.CompileText(map[string]string{pkg + ".proto": text})
	return p, err
}

// layout returns the parameters that put a message's code beneath dir. Each root gets its own
// packages, so that names cannot clash, and code that does not compile fails only its own rows.
func (set *typeSet) layout(p Proto, dir string) []string {
	return p.Files.Layout(set.path, path.Join(dir, "pb"+p.Code))
}

// protoc adds protoc-gen-go's code for a root beneath dir, and names its type.
func (src *sourceSet) protoc(root, dir string) (importPath, name string, err error) {
	p, err := src.message(root, protoPackage(root))
	if err != nil {
		return "", "", err
	}
	return src.addCode(p, src.layout(p, dir))
}

// addCode adds what protoc-gen-go writes with the parameters, and names the message's type.
func (src *sourceSet) addCode(p Proto, parameters []string) (importPath, name string, err error) {
	output, err := p.Files.Go(parameters...)
	if err != nil {
		return "", "", err
	}
	for name, text := range output {
		src.files[name] = []byte(text)
	}
	return p.Files.GoType(p.Message, parameters...)
}

// bridgeToGenerated adds protoc-gen-go's code for a Go type beneath dir, and returns the source
// of the conversions between the two.
func (src *sourceSet) bridgeToGenerated(root, dir string) ([]byte, error) {
	importPath, _, err := src.protoc(root, dir)
	if err != nil {
		return nil, err
	}
	t, err := src.describe(root)
	if err != nil {
		return nil, err
	}
	return t.BridgeToGenerated("bridge", protoPackage(root), importPath)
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
		if _, given := src.Protos[root]; given {
			importPath, name, err := src.protoc(root, src.dir)
			if err != nil {
				return err
			}
			src.listGiven(root, src.use(importPath, name), src.use(importPath, name))
			continue
		}
		bridge, err := src.bridgeToGenerated(root, src.dir)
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
		p, err := src.message(root, protoPackage(root))
		if err != nil {
			return err
		}
		output, err := w.runPlugin(ctx, vtprotobufTool, p.Files.Request(vtprotobufParameters(src.layout(p, src.dir), pooled)...))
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
