package adopt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

// require adds the library to each module in which b changes an import.
func (j *job) require(ctx context.Context, b *build) error {
	packages := map[string][]string{}
	for _, c := range j.imports {
		if dir := c.pkg.ModuleDir; c.reason == "" && !slices.Contains(packages[dir], c.to) {
			packages[dir] = append(packages[dir], c.to)
		}
	}
	work, err := j.readWorkspace(nil)
	if err != nil {
		return err
	}
	language := ""
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		mod, err := j.requireIn(ctx, b, dir, packages[dir], work)
		if err != nil {
			return err
		}
		if version.Compare("go"+goLine(mod.Go), "go"+language) > 0 {
			language = goLine(mod.Go)
		}
	}
	return j.raiseWorkspace(b, language)
}

// requireIn edits one go.mod and go.sum, and returns the new go.mod.
func (j *job) requireIn(ctx context.Context, b *build, dir string, packages []string, work *modfile.WorkFile) (*modfile.File, error) {
	modPath := absolute(dir, cmp.Or(gomodule.Flag(j.goFlags, "modfile"), "go.mod"))
	old, err := readModule(modPath)
	if err != nil {
		return nil, err
	}
	next, err := readModule(modPath)
	if err != nil {
		return nil, err
	}
	supplied := workspaceReplacements(work)
	if err := j.addLibrary(ctx, b, next.File, supplied); err != nil {
		return nil, err
	}
	// The go command edits a module by itself, so it must be told what the workspace supplies.
	supplied = slices.DeleteFunc(supplied, func(r *modfile.Replace) bool {
		return r.Old.Path == next.Module.Mod.Path || slices.ContainsFunc(next.Replace, func(own *modfile.Replace) bool { return own.Old.Path == r.Old.Path })
	})
	for _, r := range supplied {
		if err := next.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version); err != nil {
			return nil, err
		}
	}
	if next, err = j.complete(ctx, b, dir, next, packages); err != nil {
		return nil, fmt.Errorf("cannot add the library to %s: %w", modPath, err)
	}
	for _, r := range supplied {
		err = cmp.Or(err, next.DropReplace(r.Old.Path, r.Old.Version))
	}
	err = cmp.Or(err, b.describeRaises(dir, old.File, next.File))
	b.addModFile(files.Edit{Path: modPath, Old: old.text, New: formatted(next.Syntax)})
	b.addModFile(files.Edit{Path: sumPath(modPath), Old: old.sums, New: next.sums})
	return next.File, err
}

// A moduleFiles is a go.mod and its go.sum.
type moduleFiles struct {
	*modfile.File
	text, sums []byte // as they were read; sums is nil if there is no go.sum
}

func sumPath(modPath string) string { return strings.TrimSuffix(modPath, ".mod") + ".sum" }

func readModule(path string) (m moduleFiles, err error) {
	if m.sums, err = os.ReadFile(sumPath(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	if m.text, err = os.ReadFile(path); err == nil {
		m.File, err = modfile.Parse(path, m.text, nil)
	}
	return m, err
}

// complete has the go command add what the library's packages need to a copy of the files.
func (j *job) complete(ctx context.Context, b *build, dir string, m moduleFiles, packages []string) (moduleFiles, error) {
	copied := filepath.Join(j.scratch, "copy.mod")
	if err := cmp.Or(os.WriteFile(copied, formatted(m.Syntax), 0o600), os.WriteFile(sumPath(copied), m.sums, 0o600)); err != nil {
		return m, err
	}
	tool := gocmd.Runner{Dir: dir, Env: []string{"GOWORK=off"}}
	// The imports stand in a package of their own, since the user's may need their workspace.
	importer := []byte("package wirefitimports\n")
	for _, path := range packages {
		importer = fmt.Appendf(importer, "import _ %q\n", path)
	}
	overlay := map[string][]byte{filepath.Join(dir, "wirefitimports", "imports.go"): importer}
	if _, err := gomodule.RunWithOverlay(ctx, tool, overlay, "list", "-mod=mod", "-modfile="+copied, "-buildvcs=false", "-deps", "./wirefitimports"); err != nil {
		return m, err
	}
	next, err := readModule(copied)
	if err != nil {
		return m, err
	}
	// The user's own packages need the sums of what is raised.
	for _, r := range raises(m.File, next.File) {
		if _, err := tool.Run(ctx, "mod", "download", "-modfile="+copied, r.Module); err != nil {
			return m, err
		}
	}
	// A module that was tidy stays so. That takes what the library's tests need, too.
	if j.WorkFile == "" && j.isTidy(ctx, tool) {
		if _, err := gomodule.RunWithOverlay(ctx, tool, b.overlay(), "mod", "tidy", "-modfile="+copied); err != nil {
			b.note("Run go mod tidy afterwards; it failed here.")
		}
	}
	return readModule(copied)
}

func raises(old, next *modfile.File) (raised []gomodule.Raise) {
	for _, was := range old.Require {
		for _, r := range next.Require {
			if r.Mod.Path == was.Mod.Path && r.Mod.Version != was.Mod.Version {
				raised = append(raised, gomodule.Raise{Module: r.Mod.Path, From: was.Mod.Version, To: r.Mod.Version})
			}
		}
	}
	return raised
}

// isTidy asks go once, since without a workspace there is one module.
func (j *job) isTidy(ctx context.Context, tool gocmd.Runner) bool {
	if j.wasTidy == nil {
		_, err := tool.Run(ctx, "mod", "tidy", "-diff")
		j.wasTidy = new(err == nil)
	}
	return *j.wasTidy
}

func formatted(syntax *modfile.FileSyntax) []byte {
	syntax.Cleanup()
	return modfile.Format(syntax)
}

// addModFile adds an edit if it changes anything, with the line endings that the file had.
func (b *build) addModFile(e files.Edit) {
	if lf, crlf := []byte("\n"), []byte("\r\n"); bytes.Contains(e.Old, crlf) {
		e.New = bytes.ReplaceAll(bytes.ReplaceAll(e.New, crlf, lf), lf, crlf)
	}
	if !bytes.Equal(e.Old, e.New) {
		b.modFiles = append(b.modFiles, e)
	}
}

// goLine returns the version that a go.mod has, or that go assumes for it.
func goLine(line *modfile.Go) string {
	if line == nil {
		return "1.16"
	}
	return line.Version
}

// describeRaises notes what else than the library has changed in mod, and keeps its defaults.
func (b *build) describeRaises(dir string, old, mod *modfile.File) error {
	for _, r := range raises(old, mod) {
		b.note("The library raises %s.", r)
	}
	from, to := goLine(old.Go), goLine(mod.Go)
	if from == to {
		return nil
	}
	b.oldGo[dir] = from
	b.note("The go line of %s goes from %s to %s, which whoever builds or imports the module then needs.", mod.Module.Mod.Path, from, to)
	return b.keepDefaults(from, to, old.Godebug, mod.AddGodebug)
}

// keepDefaults adds the line by which the runtime and the standard library behave as they did
// under the old go line.
func (b *build) keepDefaults(from, to string, settings []*modfile.Godebug, add func(key, value string) error) error {
	defaults := version.Lang("go" + from)
	if defaults == version.Lang("go"+to) || slices.ContainsFunc(settings, func(s *modfile.Godebug) bool { return s.Key == "default" }) {
		return nil
	}
	if version.Compare(defaults, "go1.20") < 0 { // the first that has defaults of its own
		defaults = "go1.20"
	}
	b.note("The line godebug default=%s keeps the standard library's behaviour as it was. Remove it when you want the new defaults.", defaults)
	return add("default", defaults)
}
