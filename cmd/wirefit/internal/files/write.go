package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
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
	target string   // what Commit replaces; empty for a device or a pipe
	file   *os.File // takes the writes
	old    *os.File // the target, if there is one already
	// inPlace is set where a new file cannot replace the old one, because that has other
	// hard links, or an owner or attributes that we may not set.
	inPlace bool
}

// Create starts to replace the file at path, or what it links to. A file keeps its hard
// links, owner, group, permissions and extended attributes, and a new one gets perm less
// the umask. A device, a pipe or a descriptor such as /dev/stdout is simply written to.
// The caller must call Discard, whether it commits or not.
func Create(path string, perm fs.FileMode) (*File, error) {
	target, info, err := resolve(path)
	f := &File{path: path, target: target}
	switch {
	case err != nil:
	case target == "" && info.Mode().IsRegular(): // the shell has truncated it, unless it was told >>
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	case target == "":
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	case info == nil:
		f.file, err = createBeside(target, perm)
	default:
		err = f.startReplacing()
	}
	if err != nil {
		return nil, describe(path, err)
	}
	return f, nil
}

func (f *File) startReplacing() (err error) {
	if f.old, err = os.OpenFile(f.target, os.O_WRONLY, 0); err != nil { // a rename would not ask for the right
		return err
	}
	if f.file, err = createBeside(f.target, 0o600); err != nil {
		f.old.Close()
		return err
	}
	f.inPlace = !copyIdentity(f.file, f.old)
	return nil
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

// Commit puts what was written in the place of the user's file: in one step, unless
// only the old file itself can keep its identity.
func (f *File) Commit() error {
	switch {
	case f.target == "":
		return describe(f.path, f.file.Close())
	case f.inPlace:
		return describe(f.path, overwrite(f.old, f.file))
	}
	f.old.Close() // Windows replaces no open file
	err := cmp.Or(f.file.Sync(), f.file.Close())
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	return describe(f.path, err)
}

// overwrite gives dst the content of src. What goes past the old end is written first,
// so that a full disk shows while the old content is still whole.
func overwrite(dst, src *os.File) error {
	oldSize, err := dst.Seek(0, io.SeekEnd)
	size, err2 := src.Seek(0, io.SeekEnd)
	if err := cmp.Or(err, err2); err != nil {
		return err
	}
	copyRange := func(from, to int64) error {
		_, err := io.Copy(io.NewOffsetWriter(dst, from), io.NewSectionReader(src, from, to-from))
		return err
	}
	shared := min(oldSize, size)
	if err := copyRange(shared, size); err != nil {
		return cmp.Or(err, dst.Truncate(oldSize))
	}
	return cmp.Or(copyRange(0, shared), dst.Truncate(size), dst.Sync(), dst.Close())
}

// Discard drops what was not committed. Another goroutine may still be writing.
func (f *File) Discard() {
	f.file.Close()
	f.old.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
	}
}

// Check reports why Write would fail, and leaves the file as it is.
func Check(path string) error {
	if target, _, err := resolve(path); target == "" { // opening a pipe would wait for its reader
		return describe(path, err)
	}
	f, err := Create(path, 0o600)
	if err == nil {
		f.Discard()
	}
	return err
}

func createBeside(target string, perm fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), ".wirefit-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
}

// describe names the user's path in an error, in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
