// Package protosource reads the Protobuf schema that a user names, for every command: it finds
// the files and their imports, compiles them, and picks a message. It needs no protoc.
package protosource

import (
	"context"
	"fmt"
	"io"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A Schema is one message of a compiled source.
type Schema struct {
	Text string // of the user's .proto file; empty for a folder or a descriptor set
	// Files are the user's file, and then all that it imports but the well-known ones.
	// Of several files, the first is the one that declares the message.
	Files protofile.Files
	protocheck.Type
}

// A Source is a .proto file of any name, a folder of them, or a descriptor set. A file may have
// any encoding and compression that samples may have.
type Source struct {
	Path string
	// ImportPaths are searched for imports before the roots that follow from the files.
	// The well-known ones are built in.
	ImportPaths []string
	// Beside is the other version in a comparison, whose imports are taken only as a last
	// resort. A pipe has no folder, and so finds all its imports as that version does.
	Beside string
	Stdin  io.Reader // what the path "-" reads
}

// Open is [Source.Open] without a context.
func Open(file, message string, importPaths []string) (*Schema, error) {
	return Source{Path: file, ImportPaths: importPaths}.Open(context.Background(), message)
}

// Open compiles the source. The message is a full name, or the end of exactly one. It may be
// empty if one file imports all the others, and its first message holds all others at its top level.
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

// OpenFirst is [Source.Open] for the first message of that file, whatever else it has.
func (from Source) OpenFirst(ctx context.Context) (*Schema, error) {
	return from.open(ctx, func(files protofile.Files) (protoreflect.FullName, error) {
		if main := mainFiles(files); len(main) == 1 && main[0].Messages().Len() > 0 {
			return main[0].Messages().Get(0).FullName(), nil
		}
		return findMessage(files, from.name(), "")
	})
}

func (from Source) open(ctx context.Context, choose func(protofile.Files) (protoreflect.FullName, error)) (*Schema, error) {
	tree, err := from.Compile(ctx)
	if err != nil {
		return nil, err
	}
	name, err := choose(tree.Files)
	if err != nil {
		return nil, err
	}
	registry, err := tree.Files.Registry()
	if err != nil {
		return nil, err
	}
	found, err := registry.FindDescriptorByName(name)
	if err != nil {
		return nil, err
	}
	if len(tree.Files) > 1 {
		tree.Files = protofile.Files{found.ParentFile()}
	}
	s := &Schema{Text: tree.Text, Files: tree.Files.WithImports()}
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
