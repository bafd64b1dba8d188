package protofile

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
)

// Link returns the named files of a descriptor set. Imports that the set lacks are compiled
// from what open returns. A copy of a well-known file gives way to protobuf-go's own.
func Link(set []*descriptorpb.FileDescriptorProto, open Opener, names ...string) (Files, error) {
	set = slices.DeleteFunc(slices.Clone(set), func(file *descriptorpb.FileDescriptorProto) bool { return WellKnown(file.GetName()) })
	held := map[string]bool{}
	for _, file := range set {
		held[file.GetName()] = true
	}
	var missing []string
	for _, file := range set {
		missing = append(missing, slices.DeleteFunc(slices.Clone(file.GetDependency()), func(name string) bool { return held[name] })...)
	}
	imports, err := compile(open, missing...)
	if err != nil {
		return nil, err
	}
	return link(append(imports, set...), nil, names...)
}

// link makes protobuf-go's descriptors of the named files, by which messages are then read as
// generated code reads them. Of several files of one name, a ready one counts, or else the last.
func link(set []*descriptorpb.FileDescriptorProto, ready Files, names ...string) (Files, error) {
	l := linker{unlinked: map[string]*descriptorpb.FileDescriptorProto{}}
	for _, file := range set {
		l.unlinked[file.GetName()] = file
	}
	for _, file := range ready.closure() {
		if err := l.linked.RegisterFile(file); err != nil {
			return nil, refusal(file.Path(), err)
		}
	}
	files := make(Files, len(names))
	for i, name := range names {
		var err error
		if files[i], err = l.file(name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// lastEdition is that of the protobuf-go which bench builds generated code with. The command
// itself may have a later one, as it does from go install.
const lastEdition = descriptorpb.Edition_EDITION_2024

type linker struct {
	unlinked map[string]*descriptorpb.FileDescriptorProto
	linked   protoregistry.Files
}

func (l *linker) file(name string) (file protoreflect.FileDescriptor, err error) {
	if file, err := l.linked.FindFileByPath(name); err == nil {
		return file, nil
	}
	if descriptor := l.unlinked[name]; descriptor != nil {
		delete(l.unlinked, name)
		if edition := descriptor.GetEdition(); edition > lastEdition && !Standard(name) {
			return nil, fmt.Errorf("%s is of edition %s; Wirefit reads proto2, proto3, and editions 2023 and 2024", name, strings.TrimPrefix(edition.String(), "EDITION_"))
		}
		// A set need not hold the files that are imported only for their options.
		forOptions := slices.DeleteFunc(slices.Clone(descriptor.GetOptionDependency()), func(name string) bool { return l.unlinked[name] == nil })
		for _, imported := range slices.Concat(descriptor.GetDependency(), forOptions) {
			if _, err := l.file(imported); err != nil {
				return nil, err
			}
		}
		file, err = protodesc.NewFile(descriptor, &l.linked)
	} else if file = wellKnown.Named(name); file == nil {
		return nil, fmt.Errorf("the imports of %s form a cycle", name)
	}
	if err == nil {
		err = l.linked.RegisterFile(file)
	}
	return file, refusal(name, err)
}

func refusal(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("protobuf-go does not accept %s: %s", name, protocheck.Reason(err))
}

// OptionImports returns the files of "import option" lines, as far as they are known.
func OptionImports(file protoreflect.FileDescriptor) (imports Files) {
	if file, ok := file.(interface {
		OptionImports() protoreflect.FileImports
	}); ok {
		for i := range file.OptionImports().Len() {
			if imported := file.OptionImports().Get(i); !imported.IsPlaceholder() {
				imports = append(imports, imported.FileDescriptor)
			}
		}
	}
	return imports
}

// Registry returns the files, all that they import, and the well-known ones, which an Any
// may hold without an import.
func (files Files) Registry() (*protoregistry.Files, error) {
	registry := new(protoregistry.Files)
	all := files.closure()
	for _, file := range all {
		all = append(all, OptionImports(file)...)
	}
	for _, file := range all.closure() {
		if err := registry.RegisterFile(file); err != nil {
			return nil, refusal(file.Path(), err)
		}
	}
	for _, file := range wellKnown {
		_ = registry.RegisterFile(file) // refused if the files have it, or declare its names
	}
	return registry, nil
}
