package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const (
	protobufDir     = "protobuf"
	protobufAdapter = harnessDir + "/peer/protobufgo"
	gogoAdapter     = harnessDir + "/peer/gogo"
	vtprotobufTool  = "github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto"
)

var (
	protobufCopy   = &typeCopy{dir: protobufDir, needs: []string{"./" + protobufAdapter}, prepare: prepareProtobuf}
	protoPlainCopy = &typeCopy{
		dir: "protoplain", needs: []string{"./" + protobufAdapter}, prepare: preparePlain,
		unsupported: ": it has no plain struct",
	}
	vtprotobufCopy = newVtprotobufCopy("vtprotobuf", false)
	// Pools change the code of UnmarshalVT, so the default calls must not have them.
	pooledCopy = newVtprotobufCopy("vtpool", true)
)

func newVtprotobufCopy(dir string, pooled bool) *typeCopy {
	c := &typeCopy{
		dir: dir, needs: []string{"./" + protobufAdapter, vtprotobufTool}, prepare: prepareVtprotobuf,
		generate: func(ctx context.Context, w *Workspace, src *sourceSet) error {
			return generateVtprotobuf(ctx, w, src, pooled)
		},
		unsupported: ": its generated code does not compile",
	}
	if !pooled {
		c.method = "MarshalVT"
	}
	return c
}

// message returns a root's message, given or else derived in the Protobuf package pkg.
func (set *typeSet) message(root, pkg string) (Proto, error) {
	p, given := set.Protos[root]
	if p.Code = cmp.Or(p.Code, root); given {
		return p, nil
	}
	return set.derive(root, pkg)
}

// layout returns the parameters that put a message's code beneath dir. Each root gets its own
// packages, so that names cannot clash, and code that does not compile fails only its own rows.
func (set *typeSet) layout(p Proto, dir string) []string {
	parameters := p.Files.Layout(set.path, path.Join(dir, "pb"+p.Code))
	if p.binding != nil {
		for _, file := range slices.Sorted(maps.Keys(p.binding.Imports)) {
			parameters = append(parameters, "M"+file+"="+p.binding.Imports[file]) // the last one counts
		}
	}
	return parameters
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
	p, err := src.message(root, protoPackage(root))
	if err != nil {
		return nil, err
	}
	layout := src.layout(p, dir)
	if _, _, err := src.addCode(p, layout); err != nil {
		return nil, err
	}
	_, refusal, err := src.needsMirror(root)
	if err != nil {
		return nil, err
	}
	src.standInFor(root, refusal)
	return p.binding.Bridge("bridge", p.Files.Request(layout...))
}

// standInFor records that Protobuf is measured on the mirror of a user's type, if it is refused.
func (src *sourceSet) standInFor(root, refusal string) {
	if refusal != "" {
		src.standIn = "a copy of " + root + " that holds some fields in the form of their JSON, since wirefit/proto refuses the type (" + refusal + ")"
	}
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

// prepareProtobuf lists a user's generated message as it is.
func prepareProtobuf(src *sourceSet) error {
	if src.Kind == PlainType {
		return prepareGenerated(src)
	}
	root := src.User.Name
	if src.Kind == GogoMessage && src.FromWire {
		src.list(root, src.own(root), "Load: "+src.use(path.Join(module, gogoAdapter), "Unmarshal"))
	} else {
		src.listMessage(root, src.own(root))
	}
	return nil
}

// listMessage adds a root whose type is a generated message.
func (src *sourceSet) listMessage(root, message string) {
	if src.User != nil && !src.FromWire {
		src.list(root, message)
	} else {
		src.listGiven(root, message, message)
	}
}

func prepareVtprotobuf(src *sourceSet) error {
	opaque := src.Kind == OpaqueMessage
	for root := range src.Protos {
		p, err := src.message(root, "")
		if err == nil && !opaque {
			opaque, err = p.Files.Opaque(src.layout(p, src.dir)...)
		}
		if err != nil {
			return err
		}
	}
	if opaque {
		return errors.New("its generator does not support the opaque API")
	}
	return prepareGenerated(src)
}

func prepareGenerated(src *sourceSet) error {
	for _, root := range src.protoRoots() {
		if _, given := src.Protos[root]; given {
			importPath, name, err := src.protoc(root, src.dir)
			if err != nil {
				return err
			}
			src.listMessage(root, src.use(importPath, name))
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
	mirrored, refusal, err := src.needsMirror(root)
	if err != nil {
		return err
	}
	if !mirrored {
		src.list(root, src.own(root))
		return nil
	}
	if err = src.listMirrored(root, path.Join(src.dir, "mirror"+root)); err != nil && refusal != "" {
		return errors.New(refusal)
	}
	src.converts = src.converts || refusal != ""
	src.standInFor(root, refusal)
	return err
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
