package cache

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// A Run is one command's private part of a cache.
type Run struct {
	Dir   string // for the caller's own files
	cache Cache
	lock  *flock.Flock
}

// Begin prunes the cache, and makes a work folder. The caller must end the Run.
func (c Cache) Begin() (*Run, error) {
	if err := cmp.Or(os.MkdirAll(c.programDir(), 0o700), os.MkdirAll(c.workDir(), 0o700)); err != nil {
		return nil, unusable(err)
	}
	c.prune()
	// The go command sees its folder with links resolved, and compares that with the path
	// of go.work. On macOS even the folder for temporary files lies behind a link.
	work, err := filepath.EvalSymlinks(c.workDir())
	if err != nil {
		work = c.workDir()
	}
	r := &Run{Dir: filepath.Join(work, runPrefix+rand.Text()[:runLetters]), cache: c}
	// The lock comes first, so a folder without one is never that of a live run.
	if err := os.WriteFile(r.Dir+lockSuffix, nil, 0o600); err != nil {
		return nil, unusable(err)
	}
	r.lock = flock.New(r.Dir+lockSuffix, flock.SetFlag(os.O_RDWR))
	_ = r.lock.Lock() // on a file system without locks, others go by the folder's age
	if err := os.MkdirAll(r.programDir(), 0o700); err != nil {
		r.End()
		return nil, unusable(err)
	}
	return r, nil
}

// End removes the work folder, and prunes the cache. What it cannot remove is left for the
// next run.
func (r *Run) End() {
	_ = os.RemoveAll(r.Dir)
	r.lock.Close()
	_ = os.Remove(r.lock.Path())
	r.cache.prune()
}

func (r *Run) programDir() string { return filepath.Join(r.Dir, "programs") }

// Program returns the path at which this run has the program with the given label, which is
// in lower-case letters and digits, and hash. If it is not there, build it and call [Run.Store].
func (r *Run) Program(label string, hash [32]byte) (path string, found bool) {
	name := Executable(fmt.Sprintf("%s-%x", label, hash[:12]))
	path, shared := filepath.Join(r.programDir(), name), filepath.Join(r.cache.programDir(), name)
	now := time.Now()
	_ = os.Chtimes(shared, now, now) // asking counts as use
	if _, err := os.Stat(path); err == nil {
		return path, true
	}
	return path, r.share(shared, path) == nil
}

// Store moves a program from within r.Dir to the path that [Run.Program] gave, and offers it
// to other runs.
func (r *Run) Store(built, path string) error {
	if _, err := os.Stat(path); err != nil { // Windows would not replace one that is running
		if err := os.Rename(built, path); err != nil {
			return err
		}
	}
	_ = r.share(path, filepath.Join(r.cache.programDir(), filepath.Base(path))) // at worst it is built again
	return nil
}

// link is a variable so that a test can simulate a file system without hard links.
var link = os.Link

// share links or copies a program to a second path, atomically.
func (r *Run) share(from, to string) error {
	err := link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(filepath.Join(r.Dir, rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err = cmp.Or(err, out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), to)
}

// Executable returns the name that a program needs on this system.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
