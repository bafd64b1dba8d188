package capture

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
)

//go:embed recorder
var recorderSources embed.FS

// recorderFolder is where the recorder seems to lie in a module. Patterns such as ./... pass over a
// name that starts with an underscore.
const recorderFolder = "_wirefit"

func recorderPath(module string) string { return module + "/" + recorderFolder }

// An overlay is the user's source as the go command is to see it.
type overlay struct {
	files    map[string][]byte // by absolute path
	replaced []*gotype.File
	wrapped  int
	missed   []token.Position
}

func newOverlay(program *gotype.Program) (*overlay, error) {
	o := &overlay{files: map[string][]byte{}}
	modules := map[string]string{}
	for _, pkg := range program.Packages {
		for _, file := range pkg.Files {
			r := rewriter{positions: program.Positions, pkg: pkg, file: file}
			if source := r.rewrite(); source != nil {
				o.files[file.Path], o.replaced = source, append(o.replaced, file)
				modules[pkg.ModulePath] = pkg.ModuleDir
			}
			o.wrapped, o.missed = o.wrapped+r.wrapped, append(o.missed, r.missed...)
		}
	}
	ours := []byte(reflect.TypeFor[recorder.Spool]().PkgPath())
	return o, fs.WalkDir(recorderSources, "recorder", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := recorderSources.ReadFile(name)
		for path, dir := range modules {
			o.files[filepath.Join(dir, recorderFolder, strings.TrimPrefix(name, "recorder"))] = bytes.ReplaceAll(source, ours, []byte(recorderPath(path)))
		}
		return err
	})
}

// write puts each file under root at its own path, and returns the file for -overlay. The files of
// the user's own overlay win, and a nil one among them is deleted.
func (o *overlay) write(root string, users map[string][]byte) (string, error) {
	maps.Copy(o.files, users)
	list := struct{ Replace map[string]string }{map[string]string{}}
	for path, source := range o.files {
		if list.Replace[path] = ""; source == nil {
			continue
		}
		copied := filepath.Join(root, strings.Replace(path, ":", "", len(filepath.VolumeName(path))))
		if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, source, 0o600)); err != nil {
			return "", err
		}
		list.Replace[path] = copied
		list.Replace[withoutLinks(path)] = copied // as the go command sees it when $PWD is stale
	}
	data, err := json.Marshal(list)
	return root + ".json", errors.Join(err, os.WriteFile(root+".json", data, 0o600))
}

// withoutLinks resolves the links in as much of a path as exists.
func withoutLinks(path string) string {
	dir := filepath.Dir(path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	} else if dir != path {
		dir = withoutLinks(dir)
	}
	return filepath.Join(dir, filepath.Base(path))
}

// changed returns the replaced files that no longer hold what they were rewritten from.
func (o *overlay) changed() (paths []string) {
	for _, file := range o.replaced {
		if now, err := os.ReadFile(file.Path); err != nil || !bytes.Equal(now, file.Source) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
