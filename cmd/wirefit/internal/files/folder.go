package records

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

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

const stdinPath = "-"

// JSONExtensions are the endings of files of JSON.
var JSONExtensions = []string{".json", ".ndjson", ".jsonl", ".ldjson", ".geojson"}

// extensions picks the files of a folder. A file named outright is always read.
func (f Format) extensions() []string {
	if f.NoJSON {
		return f.Extensions
	}
	return slices.Concat(JSONExtensions, f.Extensions)
}

// Expand replaces each folder in paths with the files of the format under it. The notes
// are sentences for the user.
func (f Format) Expand(paths []string) (files, notes []string, err error) {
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
		found, others, err := f.walk(path)
		if err != nil {
			return nil, nil, err
		}
		wanted := strings.Join(f.extensions(), ", ")
		if len(found) == 0 {
			return nil, nil, fmt.Errorf("the folder %s has no %s file (%s, plain, .gz or .zst); name other files one by one", printable(path), f.Name, wanted)
		}
		if others > 0 {
			notes = append(notes, fmt.Sprintf("Left out %s in %s not named as %s (%s).", Count(others, "file"), printable(path), f.Name, wanted))
		}
		files = append(files, found...)
	}
	return files, notes, nil
}

// walk lists the format's files under a folder in lexical order and counts the
// others. Hidden files and folders are neither.
func (f Format) walk(folder string) (files []string, others int, err error) {
	root := folder + string(filepath.Separator) // follows a folder that is a link
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return fileError(path, err)
		case hidden && d.IsDir():
			return filepath.SkipDir
		case hidden || d.IsDir():
		case slices.Contains(f.extensions(), Extension(path)) && d.Type()&^fs.ModeSymlink == 0: // opening a pipe would block
			files = append(files, path)
		default:
			others++
		}
		return nil
	})
	return files, others, err
}

// Extension returns that of a file in lower case, looking past .gz and .zst.
func Extension(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst")
	return filepath.Ext(name)
}

func open(ctx context.Context, path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == stdinPath {
		if stdin == nil {
			stdin = os.Stdin
		}
		return interruptible(ctx, stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() { // each system words this in its own way
		return nil, fileError(path, errors.New("it is a folder, where a file is wanted"))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if _, regular := regularSize(f); regular {
		return f, nil
	}
	return namedPipe{interruptible(ctx, f), f}, nil
}

// regularSize returns the size of an input that is a regular file.
func regularSize(in io.Reader) (size int64, ok bool) {
	if f, ok := in.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size(), true
		}
	}
	return -1, false
}

// A namedPipe is read as standard input is, but has a file to close.
type namedPipe struct {
	io.ReadCloser
	file *os.File
}

func (p namedPipe) Close() error { return errors.Join(p.ReadCloser.Close(), p.file.Close()) }

// interruptible lets ctx end a read that waits on a terminal or a silent pipe. A pipe
// that ends because Ctrl-C killed its writer gives the error of ctx, not io.EOF.
func interruptible(ctx context.Context, in io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, in)
		if _, regular := regularSize(in); err == nil && !regular {
			err = interrupt.Check(ctx)
		}
		w.CloseWithError(err)
	}()
	return r
}

// DisplayName is what messages call an input.
func DisplayName(path string) string {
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
