//go:build unix

package files

import (
	"os"
	"syscall"
)

// copyIdentity gives fresh the owner, attributes and permissions of old, and reports
// whether a rename would then change nothing but the content.
func copyIdentity(fresh, old *os.File) bool {
	want, err := old.Stat()
	have, err2 := fresh.Stat()
	if err != nil || err2 != nil {
		return false
	}
	was, is := want.Sys().(*syscall.Stat_t), have.Sys().(*syscall.Stat_t)
	if was.Nlink > 1 || was.Dev != is.Dev { // the latter is a file that is mounted by itself
		return false
	}
	if (was.Uid != is.Uid || was.Gid != is.Gid) && fresh.Chown(int(was.Uid), int(was.Gid)) != nil {
		return false
	}
	// In this order, since chown clears some of the others.
	return copyAttributes(fresh, old) && (want.Mode() == have.Mode() || fresh.Chmod(want.Mode()) == nil)
}
