package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// resolve returns the file that writing to path would replace, whose info is nil if it
// does not exist yet. The target is empty for what is only written to.
func resolve(path string) (target string, info fs.FileInfo, err error) {
	switch info, err = os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", nil, err
	case info.IsDir():
		return "", nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return "", info, nil
	case info.Mode().Perm()&0o200 == 0: // root may open it all the same
		return "", nil, errors.New("it is read-only")
	}
	if target, err = followLinks(path); err == nil && info != nil && isDescriptor(target) {
		target = ""
	}
	return target, info, err
}

// isDescriptor matches where /dev/stdout and its kin lead.
var isDescriptor = regexp.MustCompile(`^/(dev|proc/\d+(/task/\d+)?)/fd/\d+$`).MatchString

// maxLinks is more than any system follows.
const maxLinks = 255

// followLinks is [filepath.EvalSymlinks] for a file that need not exist. It stops at a descriptor.
func followLinks(path string) (string, error) {
	for range maxLinks {
		// Split and plain joining leave each ".." to the system, which applies it after the link before it.
		named, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(named)
		if errors.Is(err, fs.ErrNotExist) {
			return "", errors.New("there is no folder " + filepath.Clean(named))
		} else if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		next, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + string(filepath.Separator) + next
		}
	}
	return "", errors.New("too many links lead to it")
}

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	targetA, errA := followLinks(a)
	targetB, errB := followLinks(b)
	if errA != nil || errB != nil {
		return a == b
	}
	return a == b || filepath.Base(targetA) == filepath.Base(targetB) && Same(filepath.Dir(targetA), filepath.Dir(targetB))
}

// MayBeSampleIn reports whether path is an existing file beneath folder that is not named like a report.
func MayBeSampleIn(folder, path string) bool {
	path, err := filepath.EvalSymlinks(path) // fails unless the file exists
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || slices.Contains([]string{".html", ".htm", ".md", ".csv", ".txt"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if Same(parent, folder) {
			return true
		}
	}
	return false
}
