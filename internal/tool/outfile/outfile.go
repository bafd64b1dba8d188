// Package outfile writes the files that the user names, whole or not at all.
package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data, as [Create] and [File.Commit] do. It
// compresses as [Compressor] does.
func Write(path string, data []byte, perm fs.FileMode) error {
	f, err := Create(path, perm)
	if err != nil {
		return err
	}
	defer f.Discard()
	if z := Compressor(path, f); z == nil {
		_, err = f.Write(data)
	} else {
		_, err = z.Write(data)
		err = cmp.Or(err, z.Close())
	}
	if err != nil {
		return err
	}
	return f.Commit()
}

// A File is being written. Until Commit, the user's path holds what it held.
type File struct {
	path   string
	target string // what Commit replaces; empty for a device or a pipe
	file   *os.File
}

// Create starts to replace the file at path, or what it links to. A file keeps its
// permissions, and a new one gets perm less the umask. A device or a pipe is simply
// written to. The caller must call Discard, whether it commits or not.
func Create(path string, perm fs.FileMode) (*File, error) {
	target, old, err := resolve(path)
	f := &File{path: path}
	switch {
	case err != nil:
	case old != nil && !old.Mode().IsRegular():
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	default:
		f.target = target
		if f.file, err = createBeside(target, perm); err == nil && old != nil {
			_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no permissions
		}
	}
	if err != nil {
		return nil, describe(path, err)
	}
	return f, nil
}

// Device returns the device or the pipe that is written to, or nil for a file.
func (f *File) Device() *os.File {
	if f.target != "" {
		return nil
	}
	return f.file
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, describe(f.path, err)
}

// Commit puts what was written in the place of the user's file, in one step.
func (f *File) Commit() error {
	if f.target == "" {
		return describe(f.path, f.file.Close())
	}
	err := cmp.Or(f.file.Sync(), f.file.Close())
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	return describe(f.path, err)
}

// Discard drops what was not committed. Another goroutine may still be writing.
func (f *File) Discard() {
	f.file.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
	}
}

// Check reports why Write would fail, and leaves the file as it is.
func Check(path string) error {
	target, info, err := resolve(path)
	if err != nil || info != nil && !info.Mode().IsRegular() {
		return describe(path, err)
	}
	f, err := createBeside(target, 0o600)
	if err == nil {
		err = errors.Join(f.Close(), os.Remove(f.Name()))
	}
	return describe(path, err)
}

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	// On Windows even a root can be missing, and is its own parent.
	return a == b || filepath.Base(a) == filepath.Base(b) && filepath.Dir(a) != a && Same(filepath.Dir(a), filepath.Dir(b))
}

// resolve follows links. The info is nil if there is no file yet.
func resolve(path string) (target string, info fs.FileInfo, err error) {
	switch info, err = os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case info.IsDir():
		return "", nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return path, info, nil
	case info.Mode().Perm()&0o200 == 0: // a rename would pay no heed
		return "", nil, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, info, err
}

func createBeside(target string, perm fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), ".wirefit-"+rand.Text())
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

// describe names the user's path in an error, in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
