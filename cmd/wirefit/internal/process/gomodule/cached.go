package gomodule

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
)

// cutBeneath moves the files that lie beneath dir out of an overlay, and returns them.
func cutBeneath(overlay map[string][]byte, dir string) map[string][]byte {
	beneath := map[string][]byte{}
	for name, content := range overlay {
		if dir != "" && strings.HasPrefix(name, filepath.Clean(dir)+string(filepath.Separator)) {
			beneath[name] = content
			delete(overlay, name)
		}
	}
	return beneath
}

// copyEdited replaces each dependency that the overlay changes with a copy, since the go
// command refuses an overlay in the module cache.
func (w *workspace) copyEdited() error {
	cached := maps.Clone(w.cached)
	for path, d := range w.dependencies {
		edited := cutBeneath(cached, d.dir)
		if len(edited) == 0 {
			continue
		}
		folder := "_edited/" + filepath.Base(d.dir) + "/" + path
		dir := filepath.Join(w.Dir, filepath.FromSlash(folder))
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := os.CopyFS(dir, os.DirFS(d.dir)); err != nil {
			return err
		}
		w.files[folder+"/go.mod"] = modFile(path, d.language)
		for name, content := range edited {
			w.files[folder+filepath.ToSlash(strings.TrimPrefix(name, d.dir))] = content
		}
		w.work.replaceAll(path, module.Version{Path: "./" + folder})
	}
	return nil
}
