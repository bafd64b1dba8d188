// Package protoinput reads a user's .proto file and the samples of one of its
// messages, which may be JSON or binary. It needs no protoc.
package protoinput

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// A Schema is one message of a compiled .proto file.
type Schema struct {
	Text string // of the user's file
	// Files are the user's file, and then all that it imports but the well-known ones.
	Files   protofile.Files
	Message protoreflect.MessageDescriptor
	Types   *dynamicpb.Types // for extensions and the contents of an Any
}

// A Source is a .proto file, in any encoding and compression that samples may have.
type Source struct {
	Path string
	// ImportPaths are searched for imports before the current folder and the file's own.
	// The well-known ones are built in.
	ImportPaths []string
	Stdin       io.Reader // what the path "-" reads
}

// Open is [Source.Open] for a file that takes no time to read.
func Open(file, message string, importPaths []string) (*Schema, error) {
	return Source{Path: file, ImportPaths: importPaths}.Open(context.Background(), message)
}

// Open compiles the file. The message is a full name, or the end of exactly one. It may be
// empty if the file's first message holds all the others at its top level.
func (from Source) Open(ctx context.Context, message string) (*Schema, error) {
	return from.open(ctx, func(files protofile.Files) (protoreflect.FullName, error) {
		return findMessage(files, from.name(), message)
	})
}

func (from Source) name() string { return records.DisplayName(from.Path) }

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
		return nil, fmt.Errorf("protobuf-go does not accept %s: %s", from.name(), reason(err))
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("google.protobuf", func(f protoreflect.FileDescriptor) bool {
		_ = registry.RegisterFile(f) // an Any may hold these; refused if imported already
		return true
	})
	found, err := registry.FindDescriptorByName(name)
	if err != nil {
		return nil, err
	}
	s.Message, s.Types = found.(protoreflect.MessageDescriptor), dynamicpb.NewTypes(registry)
	return s, nil
}

// checkMeasurable refuses a schema from which no Go code can be generated.
func (s *Schema) checkMeasurable() error {
	for _, f := range s.Files {
		if strings.ContainsAny(f.Path(), ",=") {
			return fmt.Errorf("the generator of Go code cannot take the comma or equals sign in %q; rename the file", f.Path())
		}
	}
	return nil
}

// A sourceTree finds .proto files by the names that imports give them.
type sourceTree struct {
	ctx              context.Context
	name, path, text string // of the user's file
	folders          []string
}

func newSourceTree(ctx context.Context, from Source) (t *sourceTree, err error) {
	for _, folder := range from.ImportPaths {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the import path %q is not a folder", folder)
		}
	}
	t = &sourceTree{ctx: ctx, path: from.Path, folders: from.ImportPaths}
	if from.Path != "-" && !isFile(from.Path) { // protoc also takes a name within an import path
		t.path = cmp.Or(t.locate(from.Path), from.Path)
	}
	if t.text, err = protofile.ReadSource(ctx, t.path, from.Stdin); err != nil {
		return nil, err
	}
	t.folders = slices.Concat(from.ImportPaths, []string{".", filepath.Dir(t.path)})
	if from.Path == "-" {
		t.name, t.path = "input.proto", from.name()
		return t, nil
	}
	for _, folder := range t.folders {
		if name, ok := within(folder, t.path); ok {
			t.name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
			break
		}
	}
	if protofile.WellKnown(t.name) {
		return nil, fmt.Errorf("%s comes with Protobuf; name a file of your own", t.name)
	}
	return t, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// within returns the name of a file inside a folder.
func within(folder, file string) (name string, ok bool) {
	folder, _ = filepath.Abs(folder) // fails only without a current folder, and then so does Rel
	file, _ = filepath.Abs(file)
	name, err := filepath.Rel(folder, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// locate returns the path of the named file, or nothing.
func (t *sourceTree) locate(name string) string {
	if name == t.name {
		return t.path
	}
	for _, folder := range t.folders {
		if path := filepath.Join(folder, name); isFile(path) {
			return path
		}
	}
	return ""
}

func (t *sourceTree) open(name string) (io.ReadCloser, error) {
	// A copy of a well-known file may be older than the code that is linked for it.
	if protofile.WellKnown(name) {
		return nil, fs.ErrNotExist
	}
	text := t.text
	switch path := t.locate(name); {
	case name == t.name:
	case path == "":
		return nil, fmt.Errorf("the import %q is in none of the folders %q; add its root with -I", name, slices.Compact(slices.Clone(t.folders)))
	default:
		var err error
		if text, err = protofile.ReadSource(t.ctx, path, nil); err != nil {
			return nil, err
		}
	}
	return io.NopCloser(strings.NewReader(text)), nil
}

// explain puts the path of a file into the compiler's error, in place of its name.
func (t *sourceTree) explain(err error) error {
	placed, ok := errors.AsType[reporter.ErrorWithPos](err)
	if !ok {
		return err
	}
	at := placed.GetPosition()
	if path := t.locate(at.Filename); path != "" {
		at.Filename = path
	}
	return fmt.Errorf("%v: %w", at, placed.Unwrap())
}

// findMessage returns the full name of the message that the user means.
func findMessage(files protofile.Files, path, wanted string) (protoreflect.FullName, error) {
	own := messageNames(files[0].Messages())
	var matches []string
	for _, file := range files {
		for _, name := range messageNames(file.Messages()) {
			if name == strings.TrimPrefix(wanted, ".") {
				return protoreflect.FullName(name), nil
			}
			if strings.HasSuffix(name, "."+wanted) {
				matches = append(matches, name)
			}
		}
	}
	switch {
	case len(matches) == 1:
		return protoreflect.FullName(matches[0]), nil
	case len(matches) > 1:
		return "", fmt.Errorf("%q may be any of %s; give --message the full name", wanted, list(matches, 30))
	case len(own) == 0:
		return "", fmt.Errorf("%s declares no message; name the file that does, or one of an import's with --message", path)
	case wanted != "":
		return "", fmt.Errorf("%s has no message %q%s", path, wanted, cmp.Or(suggest.HintQualified(wanted, own), "; it has "+list(own, 30)))
	case !firstHoldsAll(files[0].Messages()):
		return "", fmt.Errorf("%s has several messages; choose one with --message: %s", path, list(own, 30))
	}
	return protoreflect.FullName(own[0]), nil
}

// firstHoldsAll reports whether the fields of the first message lead to all others.
func firstHoldsAll(messages protoreflect.MessageDescriptors) bool {
	held := map[protoreflect.FullName]bool{}
	var visit func(protoreflect.MessageDescriptor)
	visit = func(m protoreflect.MessageDescriptor) {
		if m == nil || held[m.FullName()] {
			return
		}
		held[m.FullName()] = true
		for i := range m.Fields().Len() {
			visit(m.Fields().Get(i).Message())
		}
	}
	visit(messages.Get(0))
	for i := range messages.Len() {
		if !held[messages.Get(i).FullName()] {
			return false
		}
	}
	return true
}

// messageNames lists the messages, each followed by those nested in it.
func messageNames(messages protoreflect.MessageDescriptors) (names []string) {
	for i := range messages.Len() {
		if m := messages.Get(i); !m.IsMapEntry() {
			names = append(append(names, string(m.FullName())), messageNames(m.Messages())...)
		}
	}
	return names
}

func list(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", list(items[:limit], limit), len(items)-limit)
}
