package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// StandardStream is the path of standard input or standard output.
const StandardStream = "-"

// DisplayName returns the name of an input for use in messages.
func DisplayName(path string) string {
	if path == StandardStream {
		return "standard input"
	}
	return path
}

// ShortName returns one name for one or more inputs, such as "a.json and 2 more".
func ShortName(paths []string) string {
	name := DisplayName(filepath.Base(paths[0]))
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(paths)-1)
	}
	return name
}

// Extension returns a file's extension in lower case, ignoring a final .gz, .zst, .sz or .snappy.
func Extension(path string) string {
	name := strings.ToLower(path)
	if last := filepath.Ext(name); namedCompressed(name) || last == ".snappy" {
		name = strings.TrimSuffix(name, last)
	}
	return filepath.Ext(name)
}

func namedCompressed(path string) bool {
	last := strings.ToLower(filepath.Ext(path))
	return last == ".gz" || last == ".zst" || last == ".sz"
}

// Regular describes the regular file at path, where "-" means stream. It returns nil for
// anything else, such as a pipe or a file that does not exist.
func Regular(path string, stream any) (info fs.FileInfo) {
	if path != StandardStream {
		info, _ = os.Stat(path)
	} else if f, ok := stream.(*os.File); ok {
		info, _ = f.Stat()
	}
	if info == nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

// IsRegular reports whether path names a regular file.
func IsRegular(path string) bool { return Regular(path, nil) != nil }

// IsFolder reports whether path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// NameWithin returns the slash-separated name of a path inside a folder, or nothing if it
// lies outside. It does not follow links.
func NameWithin(folder, path string) string {
	if name, err := filepath.Rel(Absolute(folder), Absolute(path)); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return ""
}

// Absolute returns the absolute form of path, or path itself if there is no current folder.
func Absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
