package cache

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lock holds a file until it is closed or the process ends, however that happens.
func lock(file *os.File) error { return lockFirstByte(file, windows.LOCKFILE_EXCLUSIVE_LOCK) }

// isLocked reports whether another holds the file. The caller must close it.
func isLocked(file *os.File) (bool, error) {
	err := lockFirstByte(file, windows.LOCKFILE_FAIL_IMMEDIATELY)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return true, nil
	}
	return false, err
}

func lockFirstByte(file *os.File, flags uint32) error {
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
}
