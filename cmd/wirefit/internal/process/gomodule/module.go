// Package gomodule runs the go command in the user's module or workspace, and builds
// programs that import both their code and the library. It writes nothing to their tree.
package gomodule

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A Module is the user's module or workspace. Its Runner builds for this machine, whatever
// GOOS and GOARCH say, and needs no -mod flag.
type Module struct {
	gocmd.Runner
	ModFile, WorkFile string // the go.mod and the go.work in effect, of which one may be empty
	Vendored          bool   // dependencies come from a vendor folder

	cacheDir string
	flags    goFlags
	scratch  string // holds copies of the files that the go command would change
}

// NewRunner returns a go command that builds for this machine in a module that is not the
// user's. Of their GOFLAGS, as "go env" prints them, it keeps those that hold in any module.
func NewRunner(dir, goflags string) gocmd.Runner {
	return newRunner(dir, "off", parseFlags(goflags).portable())
}

func newRunner(dir, workFile string, flags goFlags) gocmd.Runner {
	return gocmd.Runner{Dir: dir, Env: append(native(), "GOWORK="+workFile, "GOFLAGS="+flags.String())}
}

func native() []string {
	return []string{"GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
}

// Open finds the module or workspace that dir lies in. The caller must close it.
func Open(ctx context.Context, dir string) (*Module, error) {
	var env struct{ GOMOD, GOWORK, GOFLAGS, GOMODCACHE string }
	if err := (gocmd.Runner{Dir: dir, Env: native()}).Decode(ctx, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOMODCACHE"); err != nil {
		return nil, err
	}
	m := &Module{cacheDir: env.GOMODCACHE, flags: parseFlags(env.GOFLAGS).with("buildvcs", "false")}
	if env.GOMOD != os.DevNull {
		m.ModFile = env.GOMOD
	}
	if env.GOWORK != "off" {
		m.WorkFile = env.GOWORK
	}
	if m.ModFile == "" && m.WorkFile == "" {
		return nil, fmt.Errorf("%s is in no Go module: there is no go.mod in it or above it", dir)
	}
	m.flags = m.flags.withAbsolutePaths(m.root())
	m.Vendored = m.usesVendor()

	var err error
	work := "off"
	switch {
	case m.WorkFile != "" && m.Vendored:
		work = m.WorkFile
	case m.WorkFile != "":
		work, err = m.copyWorkFile()
	case m.flags.get("mod") == "mod":
		err = m.copyModFile()
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	m.Runner = newRunner(dir, work, m.flags)
	return m, nil
}

// Close removes the Module's temporary files.
func (m *Module) Close() {
	if m.scratch != "" {
		os.RemoveAll(m.scratch)
	}
}

// root is the folder of the workspace, or else of the module.
func (m *Module) root() string {
	if m.WorkFile != "" {
		return filepath.Dir(m.WorkFile)
	}
	return filepath.Dir(m.ModFile)
}

// requirementsFile is the file that the go command reads as the module's go.mod.
func (m *Module) requirementsFile() string {
	if name := m.flags.get("modfile"); name != "" {
		return name
	}
	return m.ModFile
}

// usesVendor follows the go command: a workspace takes only a vendor folder that was made
// for a workspace, and a module only one that was not.
func (m *Module) usesVendor() bool {
	if mode := m.flags.get("mod"); mode != "" {
		return mode == "vendor"
	}
	list, err := os.ReadFile(filepath.Join(m.root(), "vendor", "modules.txt"))
	return err == nil && bytes.HasPrefix(list, []byte("## workspace")) == (m.WorkFile != "")
}

// copyWorkFile returns a copy of go.work, since the go command adds to the go.work.sum
// beside it even under -mod=readonly.
func (m *Module) copyWorkFile() (string, error) {
	work, err := readFile(m.WorkFile, modfile.ParseWork)
	if err != nil {
		return "", err
	}
	d := workDirectives(work, m.root())
	if m.flags.get("mod") == "mod" { // which a workspace refuses
		m.flags = m.flags.with("mod", "readonly")
	}
	return m.writeCopy("go.work", d.format(), "go.work.sum", m.WorkFile+".sum")
}

// copyModFile gives -mod=mod a copy of go.mod to edit.
func (m *Module) copyModFile() error {
	data, err := os.ReadFile(m.requirementsFile())
	if err != nil {
		return err
	}
	copied, err := m.writeCopy("go.mod", data, "go.sum", sumFile(m.requirementsFile()))
	m.flags = m.flags.with("modfile", copied)
	return err
}

func (m *Module) writeCopy(name string, data []byte, sumName, sumSource string) (copied string, err error) {
	sums, err := readIfAny(sumSource)
	if err != nil {
		return "", err
	}
	if m.scratch, err = os.MkdirTemp("", "wirefit-work-"); err != nil {
		return "", err
	}
	return filepath.Join(m.scratch, name), writeFiles(m.scratch, map[string][]byte{name: data, sumName: sums})
}

func sumFile(modFile string) string { return strings.TrimSuffix(modFile, ".mod") + ".sum" }

func readIfAny(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func readFile[T any](name string, parse func(string, []byte, modfile.VersionFixer) (*T, error)) (*T, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parse(name, data, nil)
}

// writeFiles takes slash-separated names beneath dir.
func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
