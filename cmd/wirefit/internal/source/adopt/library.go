package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

// unpublished is the version by which go requires a module that only a folder supplies.
var unpublished = module.ZeroPseudoVersion("")

const libraryAdvice = "give --library the folder of a clone of Wirefit, or a version of it"

// addLibrary makes mod require the library. Supplied are the replacements of the workspace.
func (j *job) addLibrary(ctx context.Context, b *build, mod *modfile.File, supplied []*modfile.Replace) error {
	choice := j.library
	if choice == "" {
		if i := slices.IndexFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == gomodule.Library }); i >= 0 {
			requireVersion(mod, mod.Require[i].Mod.Version)
			return nil
		}
		replacesLibrary := func(r *modfile.Replace) bool { return r.Old.Path == gomodule.Library }
		if i := slices.IndexFunc(mod.Replace, replacesLibrary); i >= 0 {
			requireVersion(mod, cmp.Or(mod.Replace[i].Old.Version, unpublished))
			return nil
		}
		if i := slices.IndexFunc(supplied, replacesLibrary); i >= 0 {
			choice = cmp.Or(supplied[i].New.Version, supplied[i].New.Path)
		}
		if choice = cmp.Or(choice, ownClone(), ownVersion()); choice == "" {
			return errors.New("this build of wirefit does not record where it came from: " + libraryAdvice)
		}
	}
	folder := absolute(j.Dir, choice)
	if !files.IsFolder(folder) && !modfile.IsDirectoryPath(choice) {
		var found struct{ Version string }
		if err := gomodule.NewRunner(j.scratch, j.goFlags).Decode(ctx, &found, "list", "-m", "-json", gomodule.Library+"@"+choice); err != nil {
			return fmt.Errorf("cannot fetch version %s of the library; %s: %w", choice, libraryAdvice, err)
		}
		requireVersion(mod, found.Version)
		return mod.DropReplace(gomodule.Library, "")
	}
	if !isLibrary(folder) {
		return fmt.Errorf("%s is no clone of Wirefit: it lacks the go.mod of %s", folder, gomodule.Library)
	}
	if relative, err := filepath.Rel(filepath.Dir(mod.Syntax.Name), folder); err == nil && !filepath.IsAbs(choice) {
		if folder = filepath.ToSlash(relative); !modfile.IsDirectoryPath(folder) {
			folder = "./" + folder
		}
	}
	b.note("The library comes from the folder %s, which every build then needs. For a published version, give --library VERSION.", folder)
	requireVersion(mod, unpublished)
	return mod.AddReplace(gomodule.Library, "", folder, "")
}

// requireVersion makes the library a direct requirement, in the block that has the others.
func requireVersion(mod *modfile.File, version string) {
	wanted := []*modfile.Require{{Mod: module.Version{Path: gomodule.Library, Version: version}}}
	for _, r := range mod.Require {
		if r.Mod.Path != gomodule.Library {
			wanted = append(wanted, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
		}
	}
	mod.SetRequireSeparateIndirect(wanted)
}

func isLibrary(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(text) == gomodule.Library
}

// ownClone returns the clone in which this program was built, if it is still there.
func ownClone() string {
	_, path, _, _ := runtime.Caller(0)
	if dir, _, ok := strings.Cut(path, "/cmd/wirefit/internal/"); ok && filepath.IsAbs(dir) && isLibrary(dir) {
		return filepath.FromSlash(dir)
	}
	return ""
}

// ownVersion returns the commit or the tag from which this program was built, or "".
func ownVersion() string { return cmp.Or(release.Commit(), module.CanonicalVersion(release.Version())) }

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
