package adopt

import (
	"cmp"
	"errors"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// readWorkspace parses the text of go.work, or the file if text is nil, and makes its paths
// absolute. It returns nil outside a workspace.
func (j *job) readWorkspace(text []byte) (work *modfile.WorkFile, err error) {
	if j.WorkFile == "" {
		return nil, nil
	}
	if text == nil {
		if text, err = os.ReadFile(j.WorkFile); err != nil {
			return nil, err
		}
	}
	if work, err = modfile.ParseWork(j.WorkFile, text, nil); err != nil {
		return nil, err
	}
	base := filepath.Dir(j.WorkFile)
	var uses []*modfile.Use
	for _, use := range work.Use {
		dir := absolute(base, use.Path)
		mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err != nil {
			return nil, err
		}
		uses = append(uses, &modfile.Use{Path: dir, ModulePath: modfile.ModulePath(mod)})
	}
	for _, use := range slices.Clone(work.Use) {
		err = cmp.Or(err, work.DropUse(use.Path))
	}
	for _, use := range uses {
		work.AddNewUse(use.Path, use.ModulePath)
	}
	for _, r := range slices.Clone(work.Replace) {
		if r.New.Version == "" {
			err = cmp.Or(err, work.AddReplace(r.Old.Path, r.Old.Version, absolute(base, r.New.Path), ""))
		}
	}
	work.Cleanup()
	return work, err
}

// workspaceReplacements returns those that have the effect of a workspace, which may be nil.
func workspaceReplacements(work *modfile.WorkFile) []*modfile.Replace {
	if work == nil {
		return nil
	}
	all := slices.Clone(work.Replace)
	for _, use := range work.Use {
		all = append(all, &modfile.Replace{Old: module.Version{Path: use.ModulePath}, New: module.Version{Path: use.Path}})
	}
	return all
}

// copyWorkspace returns a go.work in the scratch folder, since the go command writes beside one.
func (j *job) copyWorkspace(text []byte) (string, error) {
	work, err := j.readWorkspace(text)
	if err != nil {
		return "", err
	}
	sums, err := os.ReadFile(j.WorkFile + ".sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	path := filepath.Join(j.scratch, "go.work")
	return path, cmp.Or(os.WriteFile(path, formatted(work.Syntax), 0o600), os.WriteFile(path+".sum", sums, 0o600))
}

// raiseWorkspace edits go.work, whose go line must be at least that of each module.
func (j *job) raiseWorkspace(b *build, language string) error {
	if j.WorkFile == "" {
		return nil
	}
	text, err := os.ReadFile(j.WorkFile)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(j.WorkFile, text, nil)
	if err != nil {
		return err
	}
	from := goLine(work.Go)
	if version.Compare("go"+from, "go"+language) >= 0 {
		return nil
	}
	if work.Toolchain != nil && version.Compare(work.Toolchain.Name, "go"+language) <= 0 {
		work.DropToolchainStmt()
	}
	b.note("The go line of go.work goes from %s to %s.", from, language)
	err = cmp.Or(work.AddGoStmt(language), b.keepDefaults(from, language, work.Godebug, work.AddGodebug))
	b.addModFile(files.Edit{Path: j.WorkFile, Old: text, New: formatted(work.Syntax)})
	return err
}
