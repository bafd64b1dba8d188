package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

const (
	// keepPrograms is how long a program stays in the cache without being used.
	keepPrograms = 7 * 24 * time.Hour
	// keepWork is the age at which a work folder is taken for the remains of a
	// killed run.
	keepWork = 24 * time.Hour
)

// A cache holds finished programs, named by the hash of all that went into them,
// and one work folder for each run in progress. A program enters by a rename and
// never changes, so runs need no locks and an interrupted one breaks nothing.
type cache struct {
	programs, work string
}

func openCache() (cache, error) {
	root, err := cacheRoot()
	if err != nil {
		return cache{}, cacheError(err)
	}
	c := cache{programs: filepath.Join(root, "programs"), work: filepath.Join(root, "work")}
	for _, dir := range []string{c.programs, c.work} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return cache{}, cacheError(err)
		}
	}
	prune(c.programs, keepPrograms)
	prune(c.work, keepWork)
	return c, nil
}

func cacheRoot() (string, error) {
	if dir := os.Getenv("WIREFIT_CACHE"); dir != "" {
		return filepath.Abs(filepath.Join(dir, "wirefit"))
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "wirefit"), err
}

func cacheError(err error) error {
	return fmt.Errorf("no usable cache folder (set WIREFIT_CACHE to a folder that you can write): %w", err)
}

// prune is housekeeping: whatever it cannot remove waits for the next run.
func prune(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func (c cache) newWorkDir() (string, error) {
	dir, err := os.MkdirTemp(c.work, "run-")
	if err != nil {
		return "", cacheError(err)
	}
	return dir, nil
}

// program returns the path of the program with the given key and whether it is
// there. Asking counts as use.
func (c cache) program(key string) (path string, cached bool) {
	path = filepath.Join(c.programs, executable(key))
	now := time.Now()
	return path, os.Chtimes(path, now, now) == nil
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
