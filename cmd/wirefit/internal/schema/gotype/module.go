package gotype

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A module is the user's module or workspace, with a go command that leaves it
// as it is.
type module struct {
	lister
	modFile, workFile string
	vendored          bool
	scratch           string // holds the copy of workFile
}

func openModule(ctx context.Context, dir string) (*module, error) {
	m := &module{lister: lister{Runner: gocmd.Runner{Dir: dir, Env: []string{"GO111MODULE=on"}}}}
	var env struct{ GOMOD, GOWORK, GOFLAGS string }
	if err := m.Decode(ctx, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS"); err != nil {
		return nil, explainMissingGo(err)
	}
	if env.GOMOD != os.DevNull {
		m.modFile = env.GOMOD
	}
	if env.GOWORK != "off" {
		m.workFile = env.GOWORK
	}
	if m.modFile == "" && m.workFile == "" {
		return nil, fmt.Errorf("%s is in no Go module: there is no go.mod in it or above it", dir)
	}
	// An explicit -mod overrides a -mod=mod in GOFLAGS, which would edit go.mod.
	m.vendored = m.hasVendor() && !strings.Contains(env.GOFLAGS, "-mod=mod") && !strings.Contains(env.GOFLAGS, "-mod=readonly")
	if m.vendored {
		m.listFlags = []string{"-buildvcs=false", "-mod=vendor"}
		return m, nil
	}
	m.listFlags = []string{"-buildvcs=false", "-mod=readonly"}
	if m.workFile != "" {
		if err := m.copyWorkspace(ctx); err != nil {
			m.close()
			return nil, err
		}
	}
	return m, nil
}

func (m *module) close() {
	if m.scratch != "" {
		os.RemoveAll(m.scratch)
	}
}

// hasVendor follows the go command: a workspace takes only a vendor folder that
// was made for a workspace, and a module only one that was not.
func (m *module) hasVendor() bool {
	root := m.modFile
	if m.workFile != "" {
		root = m.workFile
	}
	list, err := os.ReadFile(filepath.Join(filepath.Dir(root), "vendor", "modules.txt"))
	return err == nil && bytes.HasPrefix(list, []byte("## workspace")) == (m.workFile != "")
}

// copyWorkspace has the go command work from a copy of go.work, since it adds
// to the go.work.sum beside it even under -mod=readonly.
func (m *module) copyWorkspace(ctx context.Context) error {
	type version struct{ Path, Version string }
	var work struct {
		Go, Toolchain string
		Use           []struct{ DiskPath string }
		Replace       []struct{ Old, New version }
	}
	err := m.Decode(ctx, &work, "work", "edit", "-json")
	if err != nil {
		return err
	}
	var text []byte
	if work.Go != "" {
		text = fmt.Appendln(text, "go", work.Go)
	}
	if work.Toolchain != "" {
		text = fmt.Appendln(text, "toolchain", work.Toolchain)
	}
	base := filepath.Dir(m.workFile)
	for _, use := range work.Use {
		text = fmt.Appendf(text, "use %q\n", resolve(base, use.DiskPath))
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			r.New.Path = resolve(base, r.New.Path)
		}
		text = fmt.Appendf(text, "replace %q %s => %q %s\n", r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
	}
	sums, err := os.ReadFile(m.workFile + ".sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if m.scratch, err = os.MkdirTemp("", "wirefit-work-"); err != nil {
		return err
	}
	copied := filepath.Join(m.scratch, "go.work")
	m.Env = append(m.Env, "GOWORK="+copied)
	return errors.Join(os.WriteFile(copied, text, 0o600), os.WriteFile(copied+".sum", sums, 0o600))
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
