// Package cache keeps the programs that Wirefit has built, and a work folder for each run.
//
// Any number of processes may use, prune and clear one cache at once. A run starts programs
// through its own hard links, so removing one from the cache does not affect it. It also holds
// a file lock, which tells its folder from that of a killed run. Only files with this
// package's naming pattern are ever counted or removed.
package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// The environment variables that configure the cache.
const (
	FolderVariable = "WIREFIT_CACHE"
	LimitVariable  = "WIREFIT_CACHE_LIMIT"
)

const (
	defaultLimit = 1 << 30
	// keepPrograms is how long a program stays without being used, even under the limit.
	keepPrograms = 7 * 24 * time.Hour
)

// A Cache is a folder, which need not exist yet.
type Cache struct {
	Dir   string
	Limit int64 // on the bytes of all programs
}

// Locate returns the user's cache, and writes nothing.
func Locate() (c Cache, err error) {
	c.Limit = defaultLimit
	if text := os.Getenv(LimitVariable); text != "" {
		limit, err := machine.ParseSize(text)
		if err != nil {
			return c, fmt.Errorf("%s: %w", LimitVariable, err)
		}
		c.Limit = int64(limit)
	}
	parent := os.Getenv(FolderVariable)
	if parent == "" {
		parent, err = os.UserCacheDir()
	}
	if err == nil {
		c.Dir, err = filepath.Abs(filepath.Join(parent, "wirefit"))
	}
	return c, unusable(err)
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("no usable cache folder (set %s to a folder that you can write): %w", FolderVariable, err)
}

func (c Cache) programDir() string { return filepath.Join(c.Dir, "programs") }
func (c Cache) workDir() string    { return filepath.Join(c.Dir, "work") }

// An Entry is a program or a work folder.
type Entry struct {
	Name  string    `json:"name"`
	Bytes int64     `json:"bytes"`
	Used  time.Time `json:"used"`
}

// Size sums the bytes of entries.
func Size(entries []Entry) (bytes int64) {
	for _, e := range entries {
		bytes += e.Bytes
	}
	return bytes
}

// Contents is what a cache holds, or what was removed from it.
type Contents struct {
	Programs  []Entry `json:"programs"`  // the latest used first
	Running   []Entry `json:"running"`   // the work folders of runs that are under way
	Leftovers []Entry `json:"leftovers"` // those of killed runs
}

// Contents lists what is Wirefit's own in the cache.
func (c Cache) Contents() (all Contents, err error) {
	var programErr error
	all.Programs, programErr = c.programs()
	all.Running, all.Leftovers, err = c.runs()
	return all, cmp.Or(programErr, err)
}

var programName = regexp.MustCompile(`^[a-z0-9]+-[0-9a-f]{24}(\.exe)?$`)

func (c Cache) programs() ([]Entry, error) {
	files, err := list(c.programDir())
	programs := []Entry{}
	for _, file := range files {
		if file.Mode().IsRegular() && programName.MatchString(file.Name()) {
			programs = append(programs, Entry{file.Name(), file.Size(), file.ModTime()})
		}
	}
	slices.SortStableFunc(programs, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return programs, err
}

// list skips what another process removes meanwhile, and a missing folder.
func list(dir string) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files, err
}

// Clear removes all programs and leftovers, and returns them along with the running runs,
// which it keeps. It continues after a failure.
func (c Cache) Clear() (removed Contents, err error) {
	removed, err = c.Contents()
	return removed, cmp.Or(err, c.remove(&removed))
}

// prune removes leftovers, and programs that are old or over the limit. What it cannot remove
// is left for the next run.
func (c Cache) prune() {
	surplus, _ := c.Contents()
	for space := c.Limit; len(surplus.Programs) > 0; surplus.Programs = surplus.Programs[1:] {
		latest := surplus.Programs[0]
		if space -= latest.Bytes; space < 0 || time.Since(latest.Used) > keepPrograms {
			break
		}
	}
	_ = c.remove(&surplus)
}

// remove deletes the selected entries, drops those that it could not delete from selected, and
// returns the first error.
func (c Cache) remove(selected *Contents) (first error) {
	from := func(dir string) func(Entry) bool {
		return func(e Entry) (failed bool) {
			err := os.RemoveAll(filepath.Join(dir, e.Name))
			first = cmp.Or(first, err)
			return err != nil
		}
	}
	selected.Programs = slices.DeleteFunc(selected.Programs, from(c.programDir()))
	selected.Leftovers = slices.DeleteFunc(selected.Leftovers, from(c.workDir()))
	for _, e := range selected.Leftovers {
		_ = os.Remove(filepath.Join(c.workDir(), e.Name+lockSuffix)) // otherwise a later removeLocks takes it
	}
	c.removeLocks()
	return first
}
