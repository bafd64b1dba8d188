package build

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/sys/cpu"

	"github.com/wirefit/wirefit"
	"github.com/wirefit/wirefit/cmd/wirefit/harness"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

const (
	// module is the library's path, and also that of the one module in which the harness
	// is built. That module has the repository's layout, and a go.mod that pins the peers.
	module = gomodule.Library
	// harnessDir is the harness's folder, in the repository and in that module.
	harnessDir = "cmd/wirefit/harness"
)

// eachSource visits, in a fixed order, the files of the module in which the harness is built.
func eachSource(visit func(name string, data []byte) error) error {
	if err := eachFile(wirefit.Sources(), visit); err != nil {
		return err
	}
	return eachFile(harness.Sources, func(name string, data []byte) error {
		switch name {
		case "peers.mod":
			mod, err := joinedModFile(data)
			return cmp.Or(err, visit("go.mod", mod))
		case "peers.sum":
			return visit("go.sum", data)
		}
		return visit(path.Join(harnessDir, name), data)
	})
}

// eachFile visits the files that a build can use.
func eachFile(sources fs.FS, visit func(name string, data []byte) error) error {
	return fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		data, err := fs.ReadFile(sources, name)
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}

// joinedModFile turns peers.mod into the go.mod of a module that contains the library.
func joinedModFile(peers []byte) ([]byte, error) {
	mod, err := modfile.Parse("peers.mod", peers, nil)
	if err != nil {
		return nil, err
	}
	mod.Module.Syntax.Comments = modfile.Comments{}
	if err := errors.Join(mod.AddModuleStmt(module), mod.DropRequire(module), mod.DropReplace(module, "")); err != nil {
		return nil, err
	}
	mod.Cleanup()
	return mod.Format()
}

// writeFile writes a file of the module, given its slash-separated name.
func (w *Workspace) writeFile(name string, data []byte) error {
	name = filepath.Join(w.moduleDir(), filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// fingerprint hashes what all programs have in common.
func (w *Workspace) fingerprint() ([]byte, error) {
	h := sha256.New()
	fmt.Fprintf(h, "%q\n", w.tool.GoEnv)
	err := eachSource(func(name string, data []byte) error {
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(data))
		return nil
	})
	return h.Sum(nil), err
}

// Wirefit's JSON and MessagePack need one module, x/sys, and of that only the CPU's
// features. This process already knows them, so when the module cannot be downloaded
// they are built against a package that states them.
const offlineModFile = "offline.mod"

func (w *Workspace) writeOfflineModule() error {
	files := map[string][]byte{
		offlineModFile:       fmt.Appendf(nil, "module %s\ngo %s\nrequire golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./offline\n", module, gomodule.LanguageVersion),
		"offline/go.mod":     []byte("module golang.org/x/sys\ngo " + gomodule.LanguageVersion + "\n"),
		"offline/cpu/cpu.go": cpuPackage(),
	}
	for name, data := range files {
		if err := w.writeFile(name, data); err != nil {
			return err
		}
	}
	return nil
}

func cpuPackage() []byte {
	b := fmt.Appendf(nil, "package cpu\n\nconst IsBigEndian = %t\n", cpu.IsBigEndian)
	b = appendFeatures(b, "X86", reflect.ValueOf(cpu.X86))
	return appendFeatures(b, "ARM64", reflect.ValueOf(cpu.ARM64))
}

func appendFeatures(b []byte, name string, features reflect.Value) []byte {
	var fields, values []string
	for field, value := range features.Fields() {
		if value.Kind() == reflect.Bool {
			fields = append(fields, field.Name)
			values = append(values, fmt.Sprint(value.Bool()))
		}
	}
	return fmt.Appendf(b, "var %s = struct{ %s bool }{%s}\n", name, strings.Join(fields, ", "), strings.Join(values, ", "))
}
