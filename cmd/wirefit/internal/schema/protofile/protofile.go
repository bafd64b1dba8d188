// Package protofile does the work of protoc and protoc-gen-go in process, so
// that neither has to be installed: it compiles .proto text into descriptors,
// and generates Go from them.
package protofile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/gofeaturespb"
	"google.golang.org/protobuf/types/pluginpb"
)

// Files are compiled .proto files.
type Files []protoreflect.FileDescriptor

// Compile compiles the named files of root, and returns them in that order.
// Imports are looked up in root, and then among the files that come with protoc.
func Compile(root fs.FS, names ...string) (Files, error) {
	return CompileFrom(func(name string) (io.ReadCloser, error) { return root.Open(name) }, names...)
}

// CompileText is [Compile] for texts by file name. It returns all of them, in
// the order of their names.
func CompileText(texts map[string]string) (Files, error) {
	return CompileFrom(protocompile.SourceAccessorFromMap(texts), slices.Sorted(maps.Keys(texts))...)
}

// CompileBeside is [Compile] for one text, which may import files that are compiled already.
func CompileBeside(name, text string, imports Files) (Files, error) {
	return compile(protocompile.SourceAccessorFromMap(map[string]string{name: text}), imports.WithImports(), name)
}

// CompileFrom is [Compile] for the files that open returns, which may be called
// from several goroutines.
func CompileFrom(open func(name string) (io.ReadCloser, error), names ...string) (Files, error) {
	return compile(open, nil, names...)
}

func compile(open func(name string) (io.ReadCloser, error), ready Files, names ...string) (Files, error) {
	// The features of Go are not among protocompile's standard imports.
	ready = append(ready, gofeaturespb.File_google_protobuf_go_features_proto)
	sources := &protocompile.SourceResolver{Accessor: open}
	compiler := protocompile.Compiler{
		SourceInfoMode: protocompile.SourceInfoStandard, // comments hold marks
		Resolver: protocompile.WithStandardImports(protocompile.ResolverFunc(func(name string) (protocompile.SearchResult, error) {
			if i := slices.IndexFunc(ready, func(f protoreflect.FileDescriptor) bool { return f.Path() == name }); i >= 0 {
				return protocompile.SearchResult{Desc: ready[i]}, nil
			}
			return sources.FindFileByPath(name)
		})),
	}
	linked, err := compiler.Compile(context.Background(), names...)
	if err != nil {
		return nil, err
	}
	files := make(Files, len(linked))
	for i, file := range linked {
		files[i] = file
	}
	return files, nil
}

// Request returns what protoc would send to a plugin to generate code for the
// files. The parameters are the plugin's, such as "paths=source_relative" or
// "Ma.proto=example.com/apb". Comments are left out, since a plugin copies them
// into its code, where one such as //go:embed is a directive.
func (files Files) Request(parameters ...string) *pluginpb.CodeGeneratorRequest {
	request := &pluginpb.CodeGeneratorRequest{Parameter: new(strings.Join(parameters, ","))}
	for _, file := range files {
		request.FileToGenerate = append(request.FileToGenerate, file.Path())
	}
	request.ProtoFile = files.Set().GetFile()
	for _, file := range request.ProtoFile {
		file.SourceCodeInfo = nil
	}
	return request
}

// Set returns the files and all that they import, with their comments and positions.
func (files Files) Set() *descriptorpb.FileDescriptorSet {
	set := new(descriptorpb.FileDescriptorSet)
	for _, file := range files.closure() {
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	return set
}

// closure returns the files and all that they import. Each follows its imports, as
// plugins expect.
func (files Files) closure() (all Files) {
	seen := map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if seen[file.Path()] {
			return
		}
		seen[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i).FileDescriptor)
		}
		all = append(all, file)
	}
	for _, file := range files {
		add(file)
	}
	return all
}

// Go returns what protoc-gen-go generates for the files, given its parameters.
// The generator is that of the protobuf-go which this program was built with.
func (files Files) Go(parameters ...string) (Output, error) {
	plugin, err := files.plugin(parameters)
	if err != nil {
		return nil, err
	}
	for _, file := range plugin.Files {
		if file.Generate {
			gengo.GenerateFile(plugin, file)
		}
	}
	return OutputOf(plugin.Response())
}

func (files Files) plugin(parameters []string) (*protogen.Plugin, error) {
	// The compiler holds custom options as dynamic messages. The generator needs
	// them as the types that it gets by reading the request from the wire.
	wire, err := proto.Marshal(files.Request(parameters...))
	if err != nil {
		return nil, err
	}
	request := new(pluginpb.CodeGeneratorRequest)
	if err := proto.Unmarshal(wire, request); err != nil {
		return nil, err
	}
	plugin, err := protogen.Options{}.New(request)
	if err != nil {
		return nil, fmt.Errorf("protoc-gen-go: %w", err)
	}
	return plugin, nil
}

// Output is generated text by file name. Names are relative and use slashes.
type Output map[string]string

// OutputOf returns the files in a plugin's response, or the error in it. A Go file
// that the go command would ignore because of its name is renamed.
func OutputOf(response *pluginpb.CodeGeneratorResponse) (Output, error) {
	if response.GetError() != "" {
		return nil, errors.New(response.GetError())
	}
	output := Output{}
	for _, file := range response.GetFile() {
		output[buildable(file.GetName())] = file.GetContent()
	}
	return output, nil
}

// Write writes the files under dir, making folders as needed. It refuses a name
// that leads out of dir.
func (output Output) Write(dir string) error {
	for name, text := range output {
		local, err := filepath.Localize(name)
		if err != nil {
			return fmt.Errorf("generated file %q: %w", name, err)
		}
		path := filepath.Join(dir, local)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
