package protosource

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// This file finds what an import names. As in protoc, that is the file under the first root
// that has it. The roots after the user's own are those that protoc would have to be told.

// findRoots lists the folders from which imports may start.
func (l *loader) findRoots(home string) {
	roots := slices.Clone(l.ImportPaths)
	for _, w := range l.workspaces {
		for _, m := range w.modules {
			roots = append(roots, m.root)
		}
	}
	if l.Beside == "" && !files.IsFolder(l.Path) {
		roots = append(roots, ".") // protoc's default
	}
	roots = append(roots, home)
	for _, file := range l.own {
		if root, ok := cutName(filepath.Dir(file.path), strings.ReplaceAll(file.pkg, ".", "/")); ok {
			roots = append(roots, root)
		}
	}
	seen := map[string]bool{}
	for _, root := range slices.Concat(roots, []string{"."}, above(home)) {
		if absolute := files.Absolute(root); !seen[absolute] {
			seen[absolute], l.roots = true, append(l.roots, root)
		}
	}
	if other := homeOf(l.Beside); l.Beside != "" && other != "" {
		l.ownSide, l.otherSide = branch(home, other), branch(other, home)
	}
}

// cutName returns the root under which a path has a name.
func cutName(path, name string) (root string, ok bool) {
	if name == "" || !strings.HasSuffix(files.Absolute(path), string(filepath.Separator)+filepath.FromSlash(name)) {
		return "", false
	}
	return filepath.Join(path, strings.Repeat("../", strings.Count(name, "/")+1)), true
}

// A side says to which of two versions that are being compared a file belongs.
type side int

const (
	ownSide side = iota
	neitherSide
	otherSide
)

func (l *loader) sideOf(path string) side {
	if l.ownSide == "" {
		return ownSide
	}
	switch own, other := holds(l.ownSide, path), holds(l.otherSide, path); {
	case own && (!other || holds(l.otherSide, l.ownSide)):
		return ownSide
	case other:
		return otherSide
	}
	return neitherSide
}

// search returns the path of the named file under the roots, or nothing. A version must
// find its own copy of an import, or a change in that would go unseen.
func (l *loader) search(name string) (best string) {
	for _, root := range l.roots {
		path := filepath.Join(root, name)
		if !files.IsRegular(path) {
			continue
		}
		if l.sideOf(path) == ownSide {
			return path
		}
		if best == "" || l.sideOf(path) < l.sideOf(best) {
			best = path
		}
	}
	return best
}

// nameFiles gives each of the user's files the name by which the others import it, or
// else its name under the first root that holds it.
func (l *loader) nameFiles() error {
	byPath, byBase := map[string]*ownFile{}, map[string][]*ownFile{}
	for _, file := range l.own {
		base := filepath.Base(file.path)
		byPath[files.Absolute(file.path)], byBase[base] = file, append(byBase[base], file)
	}
	found := map[string]string{}
	for _, importer := range l.own {
		for _, name := range importer.imports {
			path, known := found[name]
			if !known {
				path = l.search(name)
				found[name] = path
			}
			file := byPath[files.Absolute(path)]
			if path == "" || l.sideOf(path) == otherSide {
				var err error
				if file, err = l.endingWith(name, importer, byBase[filepath.Base(name)]); err != nil {
					return err
				}
			}
			if file != nil {
				file.name, l.byName[name] = cmp.Or(file.name, name), file
			}
		}
	}
	for _, file := range l.own {
		if file.name == "" {
			file.name = l.defaultName(file.path, found)
			l.byName[file.name] = file
		}
	}
	return nil
}

// endingWith is the last resort for an import: the user's file whose path ends with its name.
// Of several, it takes the one whose root is nearest above the importer.
func (l *loader) endingWith(name string, importer *ownFile, candidates []*ownFile) (match *ownFile, err error) {
	var paths []string
	nearest := ""
	for _, file := range candidates {
		root, ok := cutName(file.path, name)
		if !ok || file == importer {
			continue
		}
		if paths = append(paths, file.path); holds(root, importer.path) && (nearest == "" || holds(nearest, root)) {
			match, nearest = file, root
		} else if nearest == "" {
			match = file
		}
	}
	if earlier := l.byName[name]; len(paths) > 1 && (nearest == "" || earlier != nil && earlier != match) {
		return nil, fmt.Errorf("%s: the import %q may be any of %s; give its root with -I, or name one folder", importer.path, name, text.List(paths, 5))
	}
	return match, nil
}

// defaultName avoids the names of other files, and those that imports have given others.
func (l *loader) defaultName(path string, imported map[string]string) string {
	if l.piped {
		return "input.proto"
	}
	for _, root := range l.roots {
		name := strings.TrimSuffix(strings.TrimSuffix(files.NameWithin(root, path), ".gz"), ".zst")
		if name != "" && l.byName[name] == nil && imported[name] == "" && !protofile.WellKnown(name) {
			return name
		}
	}
	return filepath.ToSlash(files.Absolute(path))
}

// open is the [protofile.Opener] of the tree.
func (l *loader) open(name string) (path, source string, err error) {
	// A copy of a well-known file may be older than the code that is linked for it.
	if protofile.WellKnown(name) {
		return "", "", fs.ErrNotExist
	}
	if file := l.byName[name]; file != nil {
		l.paths[name], l.read[files.Absolute(file.path)] = file.path, true
		return file.path, file.text, nil
	}
	switch path = l.search(name); {
	case path == "" && protofile.Standard(name):
		return "", "", fs.ErrNotExist
	case path == "":
		return "", "", l.notFound(name)
	case l.Beside != "" && l.piped || l.sideOf(path) == otherSide:
		l.Borrowed = append(l.Borrowed, path)
	}
	l.paths[name], l.read[files.Absolute(path)] = path, true
	source, err = protofile.ReadSource(l.ctx, path, nil)
	return path, source, err
}

func (l *loader) notFound(name string) error {
	if l.compiled {
		return fmt.Errorf("%s lacks the import %q; make it with protoc --include_imports, or add the import's root with -I", l.name(), name)
	}
	if i := slices.IndexFunc(l.workspaces, func(w *workspace) bool { return w.hasDeps }); i >= 0 {
		return fmt.Errorf("the import %q is not found, and the deps of %s are not downloaded; "+
			"add its root with -I, or give the descriptor set that buf build -o writes", name, l.workspaces[i].path)
	}
	return fmt.Errorf("the import %q is not found; add its root with -I", name)
}
