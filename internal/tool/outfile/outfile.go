// Package outfile writes the files that the user names, whole or not at all.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or what it links to, in one step. A file keeps
// its permissions, and a new one gets perm less the umask. A device or a pipe is
// simply written to.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, info, err := resolve(path)
	switch {
	case err != nil:
	case info != nil && !info.Mode().IsRegular():
		err = os.WriteFile(path, data, perm)
	default:
		err = replace(target, info, data, perm)
	}
	return describe(path, err)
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
	return a == b || filepath.Base(a) == filepath.Base(b) && Same(filepath.Dir(a), filepath.Dir(b))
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

func replace(target string, old fs.FileInfo, data []byte, perm fs.FileMode) error {
	f, err := createBeside(target, perm)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) // gone already, unless something failed
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), target)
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
