// Package protofile does the work of protoc and protoc-gen-go in process, so
// that neither has to be installed: it compiles .proto text into descriptors,
// and generates Go from them.
package protofile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

// Files are compiled .proto files.
type Files []protoreflect.FileDescriptor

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
	plugin, err := protogen.Options{}.New(files.Request(parameters...))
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
