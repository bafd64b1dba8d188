package gotype

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

// A module is the user's module or workspace, with a go command that leaves it
// as it is.
type module struct {
	lister
	modFile, workFile string
	vendored          bool
	close             func()
}

func openModule(ctx context.Context, dir string) (*module, error) {
	m, err := gomodule.Open(ctx, dir)
	if err != nil {
		return nil, explainMissingGo(err)
	}
	return &module{lister: lister{Runner: m.Runner}, modFile: m.ModFile, workFile: m.WorkFile, vendored: m.Vendored, close: m.Close}, nil
}

// owner returns the user's module from within which p can be imported.
func (m *module) owner(ctx context.Context, p *listedPackage) (path, dir string, err error) {
	switch {
	case p.isOwn():
		return p.Module.Path, p.Module.Dir, nil
	case strings.Contains("/"+p.ImportPath+"/", "/internal/"):
		return "", "", fmt.Errorf("package %s is internal to another module: name it by its folder", p.ImportPath)
	case m.modFile == "":
		return "", "", fmt.Errorf("package %s is not in the workspace: run this in the module that requires it", p.ImportPath)
	}
	var mod struct{ Module struct{ Path string } }
	err = m.Decode(ctx, &mod, "mod", "edit", "-json")
	return mod.Module.Path, filepath.Dir(m.modFile), err
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
