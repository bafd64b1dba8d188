package sample

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const stdinPath = "-"

// extensions picks the files of a folder. A file named outright is always read.
var extensions = []string{".json", ".ndjson", ".jsonl", ".ldjson", ".geojson"}

// expand replaces each folder in paths with the JSON files under it.
func expand(paths []string) (files, notes []string, err error) {
	if len(paths) == 0 {
		return nil, nil, errors.New("no input: name a file, a folder, or - for standard input")
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == stdinPath || err == nil && !info.IsDir() {
			files = append(files, path)
			continue
		} else if err != nil {
			return nil, nil, fileError(path, err)
		}
		found, others, err := walk(path)
		if err != nil {
			return nil, nil, err
		}
		wanted := strings.Join(extensions, ", ")
		if len(found) == 0 {
			return nil, nil, fmt.Errorf("the folder %s has no JSON file (%s, plain, .gz or .zst); name other files one by one", printable(path), wanted)
		}
		if others > 0 {
			notes = append(notes, fmt.Sprintf("Left out %s in %s not named as JSON (%s).", count(others, "file"), printable(path), wanted))
		}
		files = append(files, found...)
	}
	return files, notes, nil
}

// walk lists the JSON files under a folder in lexical order and counts the
// others. Hidden files and folders are neither.
func walk(folder string) (files []string, others int, err error) {
	root := folder + string(filepath.Separator) // follows a folder that is a link
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return fileError(path, err)
		case hidden && d.IsDir():
			return filepath.SkipDir
		case hidden || d.IsDir():
		case namedAsJSON(path) && d.Type()&^fs.ModeSymlink == 0: // opening a pipe would block
			files = append(files, path)
		default:
			others++
		}
		return nil
	})
	return files, others, err
}

func namedAsJSON(path string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst")
	return slices.Contains(extensions, filepath.Ext(name))
}

func open(ctx context.Context, path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == stdinPath {
		if stdin == nil {
			stdin = os.Stdin
		}
		return interruptible(ctx, stdin), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return f, nil
}

// interruptible lets ctx end a read that waits on a terminal or a silent pipe.
func interruptible(ctx context.Context, in io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

func displayName(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", printable(path), err)
}
