package protosource

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// ErrNoFiles is the error for a folder without a schema.
var ErrNoFiles = errors.New("holds no .proto file")

// listFolder returns the .proto files under the user's folder that buf's configuration does not
// leave out. If it leaves out all, the user has asked for them by naming the folder.
func (l *loader) listFolder(folder string, enclosing *workspace) ([]string, error) {
	paths, err := l.walk(folder, enclosing)
	if paths == nil {
		paths, l.Excluded = l.Excluded, nil
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("%s %w", folder, ErrNoFiles)
	}
	return paths, err
}

func (l *loader) walk(folder string, w *workspace) (paths []string, err error) {
	if w == nil {
		if w, err = readWorkspace(l.ctx, folder); err != nil {
			return nil, err
		}
		l.addWorkspace(w)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case entry.IsDir():
			below, err := l.walk(path, w)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		case entry.Type()&os.ModeSymlink != 0 && files.IsFolder(path):
			l.Links = append(l.Links, path)
		case !strings.EqualFold(filepath.Ext(path), ".proto"):
		case w == nil || w.has(path):
			paths = append(paths, path)
		default:
			l.Excluded = append(l.Excluded, path)
		}
	}
	return paths, nil
}

func (l *loader) addWorkspace(w *workspace) {
	if w != nil {
		l.workspaces = append(l.workspaces, w)
	}
}

// above returns the folders that hold one, the nearest first.
func above(folder string) (parents []string) {
	for files.Absolute(folder) != filepath.Dir(files.Absolute(folder)) {
		folder = filepath.Join(folder, "..")
		parents = append(parents, folder)
	}
	return parents
}

// holds reports whether a path is a folder, or lies under it.
func holds(folder, path string) bool {
	return files.Absolute(folder) == files.Absolute(path) || files.NameWithin(folder, path) != ""
}

// branch returns the largest folder around one that does not hold the other, or else the folder itself.
func branch(folder, other string) string {
	parents := above(folder)
	if i := slices.IndexFunc(parents, func(parent string) bool { return holds(parent, other) }); i > 0 {
		return parents[i-1]
	}
	return folder
}

func isPipe(path string) bool { return path == "-" || !files.IsRegular(path) && !files.IsFolder(path) }

// homeOf returns the folder of a file, a folder itself, or nothing for a pipe.
func homeOf(path string) string {
	switch {
	case isPipe(path):
		return ""
	case files.IsFolder(path):
		return path
	}
	return filepath.Dir(path)
}
