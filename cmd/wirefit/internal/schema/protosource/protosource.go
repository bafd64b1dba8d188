// Package protosource compiles a user's .proto file and finds the message that they name.
// It needs no protoc.
package protosource

import (
	"context"
	"fmt"
	"io"
	"strings"

	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A Schema is one message of a compiled .proto file.
type Schema struct {
	Text string // of the user's file
	// Files are the user's file, and then all that it imports but the well-known ones.
	Files protofile.Files
	protocheck.Type
}

// A Source is a .proto file, in any encoding and compression that samples may have.
type Source struct {
	Path string
	// ImportPaths are searched for imports before the current folder and the file's own.
	// The well-known ones are built in.
	ImportPaths []string
	Stdin       io.Reader // what the path "-" reads
}

// Open is [Source.Open] without a context.
func Open(file, message string, importPaths []string) (*Schema, error) {
	return Source{Path: file, ImportPaths: importPaths}.Open(context.Background(), message)
}

// Open compiles the file. The message is a full name, or the end of exactly one. It may be
// empty if the file's first message holds all the others at its top level.
func (from Source) Open(ctx context.Context, message string) (*Schema, error) {
	s, err := from.open(ctx, func(files protofile.Files) (protoreflect.FullName, error) {
		return findMessage(files, from.name(), message)
	})
	if err != nil {
		return nil, err
	}
	s.Named = message != ""
	return s, nil
}

func (from Source) name() string { return files.DisplayName(from.Path) }

// OpenFirst is [Source.Open] for the first message of the file, whatever else it has.
func (from Source) OpenFirst(ctx context.Context) (*Schema, error) {
	return from.open(ctx, func(files protofile.Files) (protoreflect.FullName, error) {
		if messages := files[0].Messages(); messages.Len() > 0 {
			return messages.Get(0).FullName(), nil
		}
		return findMessage(files, from.name(), "")
	})
}

func (from Source) open(ctx context.Context, choose func(protofile.Files) (protoreflect.FullName, error)) (*Schema, error) {
	tree, err := newSourceTree(ctx, from)
	if err != nil {
		return nil, err
	}
	files, err := protofile.CompileFrom(tree.open, tree.name)
	if err != nil {
		return nil, tree.explain(err)
	}
	s := &Schema{Text: tree.text, Files: files.WithImports()}
	name, err := choose(s.Files)
	if err != nil {
		return nil, err
	}
	// Samples are read by protobuf-go's own descriptors, as generated code reads them.
	registry, err := protodesc.NewFiles(files.Set())
	if err != nil {
		return nil, fmt.Errorf("protobuf-go does not accept %s: %s", from.name(), protocheck.Reason(err))
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("google.protobuf", func(f protoreflect.FileDescriptor) bool {
		_ = registry.RegisterFile(f) // an Any may hold these; refused if imported already
		return true
	})
	found, err := registry.FindDescriptorByName(name)
	if err != nil {
		return nil, err
	}
	s.Type = protocheck.Type{Message: found.(protoreflect.MessageDescriptor), Types: dynamicpb.NewTypes(registry), Unwrapped: isUnwrapped}
	return s, nil
}

// isUnwrapped ignores a bad mark, which is reported where data is converted by it.
func isUnwrapped(m protoreflect.MessageDescriptor) bool {
	set, _ := marks.Of(m)
	return set.Has(marks.Unwrap)
}

// CheckGoCode refuses a schema from which no Go code can be generated.
func (s *Schema) CheckGoCode() error {
	for _, f := range s.Files {
		if strings.ContainsAny(f.Path(), ",=") {
			return fmt.Errorf("the generator of Go code cannot take the comma or equals sign in %q; rename the file", f.Path())
		}
	}
	return nil
}
