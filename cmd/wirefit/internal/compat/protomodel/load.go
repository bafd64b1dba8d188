// Package protomodel describes .proto files for a comparison. Their messages are run by
// protobuf-go, and as JSON and MessagePack as wirefit convert runs them.
package protomodel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/reporter"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// Options control [Load].
type Options struct {
	ImportPaths []string
	// Beside is the other side of the comparison. A pipe has no folder, and so finds
	// its imports as that does.
	Beside    string
	Stdin     io.Reader // what the path "-" reads
	ProtoJSON bool      // JSON is Protobuf's canonical one
}

// Load compiles a file, a pipe, or all the .proto files under a folder.
func Load(ctx context.Context, path string, o Options) (*model.Schema, error) {
	for _, folder := range o.ImportPaths {
		if !files.IsFolder(folder) {
			return nil, fmt.Errorf("the import path %q is not a folder", folder)
		}
	}
	t := &tree{ctx: ctx, name: files.DisplayName(path), texts: map[string]string{}, paths: map[string]string{}}
	if err := t.readFiles(path, o); err != nil {
		return nil, err
	}
	compiled, err := protofile.CompileFrom(t.open, t.names...)
	if placed, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		at := placed.GetPosition()
		at.Filename = t.locate(at.Filename)
		return nil, fmt.Errorf("%v: %w", at, placed.Unwrap())
	} else if err != nil {
		return nil, err
	}
	return describe(t.name, compiled, t.locate, o.ProtoJSON)
}

// A tree is one side's files, and the folders in which it looks for imports.
type tree struct {
	ctx     context.Context
	name    string
	names   []string          // of the user's files, as imports would give them
	texts   map[string]string // by those names
	paths   map[string]string // likewise
	folders []string
}

// readFiles reads the user's files. Each side must find its own version of an import,
// so the folders around it come before those that both sides are given.
func (t *tree) readFiles(path string, o Options) (err error) {
	paths, home := []string{path}, filepath.Dir(path)
	switch {
	case files.IsFolder(path):
		home = path
		if paths, err = protoFiles(path); err != nil {
			return err
		}
	case isPipe(path):
		if home = filepath.Dir(o.Beside); isPipe(o.Beside) {
			home = "."
		} else if files.IsFolder(o.Beside) {
			home = o.Beside
		}
	}
	texts := make([]string, len(paths))
	for i, file := range paths {
		if texts[i], err = protofile.ReadSource(t.ctx, file, o.Stdin); err != nil {
			return err
		}
	}
	if !files.IsFolder(path) && strings.TrimSpace(texts[0]) == "" {
		return fmt.Errorf("%s is empty", t.name)
	}
	near := slices.DeleteFunc(slices.Clone(o.ImportPaths), func(folder string) bool {
		return files.NameWithin(folder, home) == "" && (!files.IsFolder(path) || files.NameWithin(home, folder) == "")
	})
	slices.SortStableFunc(near, func(a, b string) int { return len(files.Absolute(b)) - len(files.Absolute(a)) })
	t.folders = slices.Concat(near, importRoots(home, paths, texts), []string{home}, o.ImportPaths, []string{"."})
	for i, file := range paths {
		t.add(file, texts[i])
	}
	if t.names == nil {
		return fmt.Errorf("%s holds only files that come with Protobuf", t.name)
	}
	return nil
}

func (t *tree) add(path, text string) {
	name := "<input>"
	if i := slices.IndexFunc(t.folders, func(folder string) bool { return files.NameWithin(folder, path) != "" }); i >= 0 && !isPipe(path) {
		name = files.NameWithin(t.folders[i], path)
	} else {
		path = t.name
	}
	if _, taken := t.texts[name]; taken {
		name = filepath.ToSlash(files.Absolute(path))
	}
	if !protofile.WellKnown(name) {
		t.names, t.texts[name], t.paths[name] = append(t.names, name), text, path
	}
}

func protoFiles(folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".proto"):
			paths = append(paths, filepath.Join(folder, name))
		}
		return nil
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("%s holds no .proto file; for a Go type, add its name: %[1]s.Order", folder)
	}
	return paths, err
}

var importLine = regexp.MustCompile(`\bimport\s+(?:public\s+|weak\s+)?["']([^"']+)["']`)

// importRoots returns the folders, below or above home, from which the files' imports
// start if they do not start from home.
func importRoots(home string, paths, texts []string) (roots []string) {
	for _, text := range texts {
		for _, match := range importLine.FindAllStringSubmatch(text, -1) {
			name := filepath.FromSlash(match[1])
			holds := func(folder string) bool { return files.IsRegular(filepath.Join(folder, name)) }
			if protofile.WellKnown(match[1]) || holds(home) || slices.ContainsFunc(roots, holds) {
				continue
			}
			var candidates []string
			for _, path := range paths {
				if root, ok := strings.CutSuffix(path, string(filepath.Separator)+name); ok {
					candidates = append(candidates, root)
				}
			}
			candidates = append(candidates, above(home)...)
			if i := slices.IndexFunc(candidates, holds); i >= 0 {
				roots = append(roots, candidates[i])
			}
		}
	}
	return roots
}

// above returns the folders that hold one, the nearest first.
func above(folder string) (parents []string) {
	for files.Absolute(folder) != filepath.Dir(files.Absolute(folder)) {
		folder = filepath.Join(folder, "..")
		parents = append(parents, folder)
	}
	return parents
}

// locate returns the path of the named file, or else the name.
func (t *tree) locate(name string) string {
	if path, ok := t.paths[name]; ok {
		return path
	}
	for _, folder := range t.folders {
		if path := filepath.Join(folder, name); files.IsRegular(path) {
			return path
		}
	}
	return name
}

func (t *tree) open(name string) (io.ReadCloser, error) {
	text, ok := t.texts[name]
	switch path := t.locate(name); {
	case ok:
	case protofile.WellKnown(name):
		return nil, fs.ErrNotExist // the compiler has its own
	case !files.IsRegular(path):
		return nil, fmt.Errorf("the import %q is not found; add its root with -I", name)
	default:
		var err error
		if text, err = protofile.ReadSource(t.ctx, path, nil); err != nil {
			return nil, err
		}
	}
	return io.NopCloser(strings.NewReader(text)), nil
}

func isPipe(path string) bool { return path == "-" || !files.IsRegular(path) && !files.IsFolder(path) }
