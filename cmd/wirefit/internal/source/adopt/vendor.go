package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A vendorFolder is that of a module or a workspace.
type vendorFolder struct {
	root    string // holds it
	command string // "mod" or "work"
}

func (j *job) vendorFolder() *vendorFolder {
	if j.WorkFile != "" {
		return &vendorFolder{filepath.Dir(j.WorkFile), "work"}
	}
	return &vendorFolder{j.Packages[0].ModuleDir, "mod"}
}

// applyWith makes the edits and replaces the folder, or does neither. It refuses a folder that
// was changed by hand, since those changes would be lost.
func (v *vendorFolder) applyWith(ctx context.Context, edits []files.Edit) error {
	scratch, err := os.MkdirTemp(v.root, ".wirefit-") // on the same file system, for renaming
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	folder, fresh, aside := filepath.Join(v.root, "vendor"), filepath.Join(scratch, "new"), filepath.Join(scratch, "old")
	vendor := func() error {
		_, err := gocmd.Runner{Dir: v.root}.Run(ctx, v.command, "vendor", "-o", fresh)
		return err
	}
	if err := vendor(); err != nil {
		return err
	}
	if err := checkUnchanged(folder, fresh); err != nil {
		return fmt.Errorf("%w, so nothing is changed; apply the diff, and update the vendor folder in your own way", err)
	}
	if err := files.Apply(edits); err != nil {
		return err
	}
	if err = vendor(); err == nil {
		if err = os.Rename(folder, aside); err == nil {
			if err = os.Rename(fresh, folder); err == nil {
				return nil
			}
			err = errors.Join(err, os.Rename(aside, folder))
		}
	}
	return errors.Join(err, files.Undo(edits))
}

// checkUnchanged returns an error if the folder has a file that its fresh copy lacks, or has otherwise.
func checkUnchanged(folder, fresh string) error {
	withLF := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "modules.txt" {
			return err
		}
		have, err := os.ReadFile(filepath.Join(folder, name))
		if want, missing := os.ReadFile(filepath.Join(fresh, name)); err == nil && (missing != nil || !bytes.Equal(withLF(have), withLF(want))) {
			return fmt.Errorf("vendor/%s is not as the go command writes it", name)
		}
		return err
	})
}
