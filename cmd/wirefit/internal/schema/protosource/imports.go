package protosource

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

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A sourceTree finds .proto files by the names that imports give them.
type sourceTree struct {
	ctx              context.Context
	name, path, text string // of the user's file
	folders          []string
}

func newSourceTree(ctx context.Context, from Source) (t *sourceTree, err error) {
	for _, folder := range from.ImportPaths {
		if !files.IsFolder(folder) {
			return nil, fmt.Errorf("the import path %q is not a folder", folder)
		}
	}
	t = &sourceTree{ctx: ctx, path: from.Path, folders: from.ImportPaths}
	// protoc also takes a name within an import path.
	if info, err := os.Stat(from.Path); from.Path != "-" && (err != nil || info.IsDir()) {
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
		if name := files.NameWithin(folder, t.path); name != "" {
			t.name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
			break
		}
	}
	if protofile.WellKnown(t.name) {
		return nil, fmt.Errorf("%s comes with Protobuf; name a file of your own", t.name)
	}
	return t, nil
}

// locate returns the path of the named file, or nothing.
func (t *sourceTree) locate(name string) string {
	if name == t.name {
		return t.path
	}
	for _, folder := range t.folders {
		if path := filepath.Join(folder, name); files.IsRegular(path) {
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
