package gomodule

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/wirefit/wirefit"
	"github.com/wirefit/wirefit/cmd/wirefit/harness"
)

const (
	// Library is the path of the library's module.
	Library = "github.com/wirefit/wirefit"
	// LanguageVersion is the go line of that module.
	LanguageVersion = "1.26.0"
)

var libraryNeeds = []string{"golang.org/x/sys", protobufModule}

// JoinLibrary makes dir the root of a module whose packages can import the user's code and
// the library that this command embeds. The library takes the place of any that the user requires.
func (m *Module) JoinLibrary(ctx context.Context, dir string, o Options) (*Joined, error) {
	code, err := m.Resolve(ctx, o)
	if err != nil {
		return nil, err
	}
	l := Layout{Library: "_library", Programs: "."}
	if l.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := writeLibrary(filepath.Join(l.Dir, l.Library)); err != nil {
		return nil, err
	}
	return code.Join(ctx, l)
}

// writeLibrary gives the library the versions that the harness has, so that both share
// downloads and compiled packages.
func writeLibrary(dir string) error {
	peers, err := harnessModFile()
	if err != nil {
		return err
	}
	mod := modFile(Library, LanguageVersion)
	for _, r := range peers.Require {
		if slices.Contains(libraryNeeds, r.Mod.Path) {
			mod = fmt.Appendln(mod, "require", spell(r.Mod))
		}
	}
	sums, err := fs.ReadFile(harness.Sources, "peers.sum")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, wirefit.Sources()); err != nil {
		return err
	}
	return writeFiles(dir, map[string][]byte{"go.mod": mod, "go.sum": sums})
}

func harnessModFile() (*modfile.File, error) {
	data, err := fs.ReadFile(harness.Sources, "peers.mod")
	if err != nil {
		return nil, err
	}
	return modfile.Parse("peers.mod", data, nil)
}
