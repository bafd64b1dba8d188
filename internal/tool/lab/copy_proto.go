package lab

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	gen "google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/wirefit/wirefit/internal/tool/protogen"
)

const (
	protobufDir     = CopiesDir + "/protobuf"
	protobufReferee = "harness/peer/protobufgo"
	vtprotobufTool  = "github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto"
)

var (
	protobufCopy   = &typeCopy{dir: protobufDir, needs: []string{"./" + protobufReferee}, sources: protobufSources}
	protoPlainCopy = &typeCopy{
		dir: CopiesDir + "/protoplain", needs: []string{"./" + protobufReferee}, sources: protoPlainSources,
		unable: ": no plain struct can express it",
	}
	vtprotobufCopy = &typeCopy{
		dir: CopiesDir + "/vtprotobuf", needs: []string{"./" + protobufReferee, vtprotobufTool}, sources: protobufSources,
		generate: generateVtprotobuf, command: []string{vtprotobufTool},
		unable: ": its generated code does not compile",
	}
)

// A protoSet is the .proto files of some types, compiled. Each root gets a Go
// package of its own beneath dir, so that the files need not agree on names, and
// code that does not compile costs only its own rows.
type protoSet struct {
	dir        string
	roots      []string
	files      protogen.Files
	parameters []string
}

func compileProtos(dir string, types Types) (protoSet, error) {
	s := protoSet{dir: dir, roots: slices.Sorted(maps.Keys(types.Protos)), parameters: []string{"module=" + module}}
	texts := map[string]string{}
	for _, root := range s.roots {
		texts[protoFile(root)] = types.Protos[root].Text
		pkg := s.packageDir(root)
		s.parameters = append(s.parameters, fmt.Sprintf("M%s=%s/%s;%s", protoFile(root), module, pkg, path.Base(pkg)))
	}
	var err error
	s.files, err = protogen.CompileText(texts)
	return s, err
}

func protoFile(root string) string { return root + ".proto" }

func (s protoSet) packageDir(root string) string { return s.dir + "/pb" + root }

// messageTypes returns the name that protoc-gen-go gives each root's message.
func (s protoSet) messageTypes(types Types) (map[string]string, error) {
	plugin, err := gen.Options{}.New(s.files.Request(s.parameters...))
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, root := range s.roots {
		want, declared := types.Protos[root].Message, plugin.FilesByPath[protoFile(root)].Messages
		i := slices.IndexFunc(declared, func(m *gen.Message) bool { return string(m.Desc.Name()) == want })
		if i < 0 {
			return nil, fmt.Errorf("the .proto file of %s has no message %s", root, want)
		}
		names[root] = declared[i].GoIdent.GoName
	}
	return names, nil
}

// protocSources returns protoc-gen-go's code, and a function that gives a root's
// type in it as a Go expression for a list.
func protocSources(dir string, types Types) (files, func(list *typeList, root string) string, error) {
	s, err := compileProtos(dir, types)
	if err != nil {
		return nil, nil, err
	}
	names, err := s.messageTypes(types)
	if err != nil {
		return nil, nil, err
	}
	output, err := s.files.Go(s.parameters...)
	sources := files{}
	for name, text := range output {
		sources[name] = []byte(text)
	}
	return sources, func(list *typeList, root string) string { return list.use(s.packageDir(root)) + "." + names[root] }, err
}

func refereeFor(list *typeList, message string) string {
	return fmt.Sprintf("%s.Referee(new(%s))", list.use(protobufReferee), message)
}

func protobufSources(dir string, types Types) (files, error) {
	sources, message, err := protocSources(dir, types)
	if err != nil {
		return nil, err
	}
	var list typeList
	for _, root := range slices.Sorted(maps.Keys(types.Protos)) {
		list.add(root, message(&list, root), refereeFor(&list, message(&list, root)))
	}
	sources[dir+"/types.go"] = list.source()
	return sources, nil
}

// protoPlainSources includes protoc-gen-go's code, for the referee.
func protoPlainSources(dir string, types Types) (files, error) {
	for _, root := range types.Roots {
		if _, ok := types.Protos[root]; !ok {
			return nil, fmt.Errorf("the type %s has no .proto file", root)
		}
	}
	sources, message, err := protocSources(protobufDir, types)
	if err != nil {
		return nil, err
	}
	maps.Copy(sources, plainSources(dir, types, func(list *typeList, root string) string {
		return refereeFor(list, message(list, root))
	}))
	return sources, nil
}

// generateVtprotobuf plays protoc's part for the plugin.
func generateVtprotobuf(ctx context.Context, l *Lab, c *typeCopy, types Types) error {
	s, err := compileProtos(c.dir, types)
	if err != nil {
		return err
	}
	request, err := proto.Marshal(s.files.Request(append(s.parameters, "features=marshal+unmarshal+size")...))
	if err != nil {
		return err
	}
	reply, err := c.runGenerator(ctx, l, bytes.NewReader(request))
	if err != nil {
		return err
	}
	response := new(pluginpb.CodeGeneratorResponse)
	if err := proto.Unmarshal(reply, response); err != nil {
		return err
	}
	output, err := protogen.OutputOf(response)
	if err != nil {
		return err
	}
	if err := output.Write(l.moduleDir()); err != nil {
		return err
	}
	return l.removeBroken(ctx, output)
}

// removeBroken takes a plugin's output back out of the packages that do not
// compile with it.
func (l *Lab) removeBroken(ctx context.Context, output protogen.Output) error {
	args := []string{"list", "-mod=readonly", "-buildvcs=false", "-e", "-export", "-f", "{{if not .Export}}{{.ImportPath}}{{end}}"}
	for name := range output {
		args = append(args, "./"+path.Dir(name))
	}
	listed, err := l.tool.run(ctx, io.Discard, args...)
	if err != nil {
		return err
	}
	broken := strings.Fields(string(listed))
	for name := range output {
		if slices.Contains(broken, path.Join(module, path.Dir(name))) {
			if err := os.Remove(filepath.Join(l.moduleDir(), filepath.FromSlash(name))); err != nil {
				return err
			}
		}
	}
	return nil
}
