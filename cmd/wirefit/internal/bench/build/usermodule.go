package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// join lets the harness import the user's type, and writes nothing to their tree. A go.work
// file lists their modules and the harness's. The copies of the types become a separate module
// whose path lies beneath the user's package, so they may import whatever that package may,
// internal packages included.
func (w *Workspace) join(ctx context.Context, set *typeSet) error {
	if set.User.ModulePath == module {
		return errors.New("the type is in Wirefit's own module, which the harness replaces; copy it to another")
	}
	set.path = path.Join(set.User.Package.Path(), "wirefitharness")
	work, requirements, err := workFile(set.User)
	if err != nil {
		return err
	}
	if err := errors.Join(
		w.writeFile("go.work", work),
		w.writeFile(CopiesDir+"/go.mod", fmt.Appendf(nil, "module %q\n\ngo %s\n", set.path, languageVersion)),
	); err != nil {
		return err
	}
	if w.tool, err = findToolchain(ctx, w.moduleDir(), w.cache.Dir); err != nil {
		return err
	}
	w.observer.Progress("building "+set.User.Package.Path(), 0, 1)
	builds, err := w.tool.build(ctx, "list", "-deps", "-export", "-f", "{{.BuildID}}", set.User.Package.Path())
	if err != nil {
		return fmt.Errorf("building %s beside the harness: %w", set.User.Package.Path(), err)
	}
	set.identity = fmt.Sprintf("%x", sha256.Sum256(slices.Concat(work, requirements, builds)))
	return nil
}

// workFile returns a go.work file for the harness's module folder, and the text of the user's
// go.mod files, which may raise the versions of peers.
func workFile(user *gotype.Loaded) (text, requirements []byte, err error) {
	work, dir := &modfile.WorkFile{Use: []*modfile.Use{{Path: "."}}}, user.ModuleDir
	if user.WorkFile != "" {
		data, err := os.ReadFile(user.WorkFile)
		if err != nil {
			return nil, nil, err
		}
		if work, err = modfile.ParseWork(user.WorkFile, data, nil); err != nil {
			return nil, nil, err
		}
		dir = filepath.Dir(user.WorkFile)
	}
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}

	language := languageVersion
	directives := fmt.Appendf(nil, "use .\nuse ./%s\n", CopiesDir)
	for _, use := range work.Use {
		name := filepath.Join(absolute(use.Path), "go.mod")
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, nil, err
		}
		mod, err := modfile.ParseLax(name, data, nil)
		if err != nil {
			return nil, nil, err
		}
		if mod.Go != nil && version.Compare("go"+mod.Go.Version, "go"+language) > 0 {
			language = mod.Go.Version
		}
		if modfile.ModulePath(data) != module {
			directives = fmt.Appendf(directives, "use %q\n", absolute(use.Path))
			requirements = append(requirements, data...)
		}
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(r.New.Path)
		}
		if r.Old.Path != module {
			directives = fmt.Appendf(directives, "replace %q %s => %q %s\n", r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
	}
	return fmt.Appendf(nil, "go %s\n\n%s", language, directives), requirements, nil
}
