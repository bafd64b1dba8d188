package gomodule

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// GoFiles returns the Go files of the module in the folder root, whatever their build
// constraints. It passes over the folders that "./..." does, except where also, which may be
// nil, reports true. It never enters a vendor folder or another module.
func GoFiles(root string, also func(dir string) bool) (paths []string) {
	// A folder that cannot be read holds nothing that the go command builds.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if name == "." {
			return nil
		}
		path, base := filepath.Join(root, name), entry.Name()
		hidden := base[0] == '.' || base[0] == '_' || base == "testdata" || base == "node_modules"
		switch {
		case entry.IsDir() && (base == "vendor" || IsRoot(path) || hidden && (also == nil || !also(path))):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && strings.HasSuffix(base, ".go"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// IsRoot reports whether a folder has a go.mod.
func IsRoot(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}
