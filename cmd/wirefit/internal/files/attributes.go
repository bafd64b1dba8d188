//go:build linux || darwin

package files

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes makes the extended attributes of fresh those of old, and reports whether
// it could. On Linux they hold the access list, which fresh may have inherited from its folder.
func copyAttributes(fresh, old *os.File) bool {
	want, err := attributes(old)
	have, err2 := attributes(fresh)
	if err != nil || err2 != nil {
		return errors.Is(err, errors.ErrUnsupported)
	}
	for name := range have {
		if _, wanted := want[name]; !wanted && unix.Fremovexattr(int(fresh.Fd()), name) != nil {
			return false
		}
	}
	for name, value := range want {
		if had, ok := have[name]; (!ok || had != value) && unix.Fsetxattr(int(fresh.Fd()), name, []byte(value), 0) != nil {
			return false
		}
	}
	return true
}

func attributes(f *os.File) (map[string]string, error) {
	buf := make([]byte, 64<<10) // Linux allows no more for the list, or for a value
	size, err := unix.Flistxattr(int(f.Fd()), buf)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buf[:size]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Fgetxattr(int(f.Fd()), name, buf); err != nil {
			return nil, err
		}
		values[name] = string(buf[:size])
	}
	return values, nil
}
