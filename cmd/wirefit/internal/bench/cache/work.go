package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A run has a folder with a random name, and holds a lock on a file beside it.
const (
	runPrefix  = "wirefit-run-"
	runLetters = 12
	lockSuffix = ".lock"
)

// presumedDead is the age at which a run is assumed to be killed if its lock cannot be tested.
const presumedDead = 24 * time.Hour

var runName = regexp.MustCompile(fmt.Sprintf(`^%s[A-Z2-7]{%d}$`, runPrefix, runLetters))

// runs lists the work folders.
func (c Cache) runs() (running, leftovers []Entry, err error) {
	files, err := list(c.workDir())
	running, leftovers = []Entry{}, []Entry{}
	for _, file := range files {
		if !file.IsDir() || !runName.MatchString(file.Name()) {
			continue
		}
		dir := filepath.Join(c.workDir(), file.Name())
		alive, err := isHeld(dir + lockSuffix)
		if err != nil {
			alive = time.Since(file.ModTime()) < presumedDead
		}
		if e := (Entry{file.Name(), folderSize(dir), file.ModTime()}); alive {
			running = append(running, e)
		} else {
			leftovers = append(leftovers, e)
		}
	}
	return running, leftovers, err
}

// isHeld reports whether a run holds the lock file. It does not create a missing one.
func isHeld(path string) (bool, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	acquired, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && !acquired, err
}

func folderSize(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil // a run may be changing it
	})
	return bytes
}

// removeLocks removes the lock files that no run holds. It keeps new ones, since their runs
// may be about to lock them.
func (c Cache) removeLocks() {
	files, _ := list(c.workDir())
	for _, file := range files {
		name, isLock := strings.CutSuffix(file.Name(), lockSuffix)
		if !isLock || !runName.MatchString(name) || time.Since(file.ModTime()) < time.Hour {
			continue
		}
		path := filepath.Join(c.workDir(), file.Name())
		if held, err := isHeld(path); !held && (err == nil || time.Since(file.ModTime()) > presumedDead) {
			_ = os.Remove(path)
		}
	}
}
