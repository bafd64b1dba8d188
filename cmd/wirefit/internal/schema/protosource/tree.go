package protosource

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A Tree is all of a [Source], compiled.
type Tree struct {
	Files protofile.Files // the user's own, without their imports
	Text  string          // of a single .proto file

	Excluded    []string // the files of a folder that buf's configuration leaves out
	Links       []string // its links to other folders, which are not followed
	Borrowed    []string // the imports that it has found only on the side of [Source.Beside]
	Uncommented bool     // it is a descriptor set without comments, and so without marks

	paths map[string]string
	read  map[string]bool // the same paths, made absolute
}

// Locate returns the path of the file that imports know by a name, or else the name.
func (t *Tree) Locate(name string) string { return cmp.Or(t.paths[name], name) }

// HasRead reports whether the file at a path is part of the tree.
func (t *Tree) HasRead(path string) bool { return t.read[files.Absolute(path)] }

// A loader makes a [Tree].
type loader struct {
	Source
	Tree
	ctx             context.Context
	piped, compiled bool

	own        []*ownFile
	byName     map[string]*ownFile
	workspaces []*workspace
	roots      []string
	// In a comparison, these folders hold what belongs to each version.
	ownSide, otherSide string
}

// An ownFile is a .proto file that the user has named, or one in their folder.
type ownFile struct {
	name, path, text string
	pkg              string
	imports          []string
}

// Compile compiles all the files of the source.
func (from Source) Compile(ctx context.Context) (*Tree, error) {
	for _, folder := range from.ImportPaths {
		if !files.IsFolder(folder) {
			return nil, fmt.Errorf("the import path %q is not a folder", folder)
		}
	}
	from.Path = from.resolvedPath()
	l := &loader{Source: from, Tree: Tree{paths: map[string]string{}, read: map[string]bool{}}, ctx: ctx, piped: isPipe(from.Path), byName: map[string]*ownFile{}}
	home := cmp.Or(homeOf(from.Path), homeOf(from.Beside), ".")
	enclosing, err := enclosingWorkspace(ctx, home)
	if err != nil {
		return nil, err
	}
	l.addWorkspace(enclosing)
	var set []byte
	if files.IsFolder(from.Path) {
		err = l.readFolder(enclosing)
	} else {
		set, err = l.readFile()
	}
	if err != nil {
		return nil, err
	}
	if l.findRoots(home); set != nil {
		l.compiled = true
		return &l.Tree, l.readSet(set)
	}
	return &l.Tree, l.compile()
}

// resolvedPath follows protoc, which also takes the name of a file within an import path.
func (from Source) resolvedPath() string {
	if _, err := os.Stat(from.Path); err != nil && from.Path != "-" {
		for _, folder := range from.ImportPaths {
			if path := filepath.Join(folder, from.Path); files.IsRegular(path) {
				return path
			}
		}
	}
	return from.Path
}

func (l *loader) readFolder(enclosing *workspace) error {
	paths, err := l.listFolder(l.Path, enclosing)
	if err != nil {
		return err
	}
	for _, path := range paths {
		text, err := protofile.ReadSource(l.ctx, path, nil)
		if err != nil {
			return err
		}
		l.add(path, text)
	}
	return nil
}

// readFile reads a .proto file, or returns the bytes of a descriptor set.
func (l *loader) readFile() (set []byte, err error) {
	data, err := protofile.ReadBytes(l.ctx, l.Path, l.Stdin)
	if err != nil {
		return nil, err
	}
	if looksCompiled(data) {
		return data, nil
	}
	text, err := protofile.DecodeSource(l.Path, data)
	switch trimmed := strings.TrimSpace(text); {
	case err != nil:
		return nil, err
	case trimmed == "":
		return nil, fmt.Errorf("%s is empty", l.name())
	case trimmed[0] == '{':
		return []byte(trimmed), nil
	}
	l.Text = text
	l.add(l.name(), text)
	return nil, nil
}

func (l *loader) add(path, text string) {
	pkg, imports := protofile.Header(text)
	l.own = append(l.own, &ownFile{path: path, text: text, pkg: pkg, imports: slices.DeleteFunc(imports, protofile.WellKnown)})
}

func (l *loader) compile() (err error) {
	// A folder often has a copy of the well-known files, under any root.
	l.own = slices.DeleteFunc(l.own, func(file *ownFile) bool {
		_, name, found := strings.Cut(filepath.ToSlash(files.Absolute(file.path)), "/google/protobuf/")
		return found && l.Text == "" && protofile.WellKnown("google/protobuf/"+name)
	})
	if len(l.own) == 0 {
		return l.onlyWellKnown()
	}
	if err := l.nameFiles(); err != nil {
		return err
	}
	names := make([]string, len(l.own))
	for i, file := range l.own {
		names[i] = file.name
	}
	l.Files, err = protofile.CompileFrom(l.open, names...)
	return err
}

func (l *loader) onlyWellKnown() error {
	return fmt.Errorf("%s holds only what comes with Protobuf; name a file of your own", l.name())
}
