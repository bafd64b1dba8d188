package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Filter selects the files to read from a folder. A file that is named directly is
// always read.
type Filter struct {
	Name       string // of the kind of file, for messages
	Extensions []string
}

// Expand replaces each folder in paths with the matching files under it. The notes are
// sentences for the user.
func (f Filter) Expand(paths []string) (files, notes []string, err error) {
	if len(paths) == 0 {
		return nil, nil, errors.New("no input: name a file, a folder, or - for standard input")
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == StandardStream || err == nil && !info.IsDir() {
			files = append(files, path)
			continue
		} else if err != nil {
			return nil, nil, ReadError(path, err)
		}
		found, others, err := f.walk(path)
		if err != nil {
			return nil, nil, err
		}
		wanted := strings.Join(f.Extensions, ", ")
		if len(found) == 0 {
			return nil, nil, fmt.Errorf("the folder %s has no %s file (%s, plain, .gz or .zst); name other files one by one", text.FileName(path), f.Name, wanted)
		}
		if others > 0 {
			notes = append(notes, fmt.Sprintf("Left out %s in %s not named as %s (%s).", text.Count(others, "file"), text.FileName(path), f.Name, wanted))
		}
		files = append(files, found...)
	}
	return files, notes, nil
}

// walk lists the matching files under a folder in lexical order and counts the
// others. It ignores hidden files and folders.
func (f Filter) walk(folder string) (files []string, others int, err error) {
	root := folder + string(filepath.Separator) // follows a folder that is a link
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return ReadError(path, err)
		case hidden && d.IsDir():
			return filepath.SkipDir
		case hidden || d.IsDir():
		case slices.Contains(f.Extensions, Extension(path)) && d.Type()&^fs.ModeSymlink == 0: // opening a pipe would block
			files = append(files, path)
		default:
			others++
		}
		return nil
	})
	return files, others, err
}
