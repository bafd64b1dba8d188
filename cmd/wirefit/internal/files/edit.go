package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// An Edit is a change to one text file.
type Edit struct {
	Path     string // absolute
	Old, New []byte // Old is nil if there is no such file yet
}

// Contents returns what each file holds after its edit, by path.
func Contents(edits []Edit) map[string][]byte {
	contents := make(map[string][]byte, len(edits))
	for _, e := range edits {
		contents[e.Path] = e.New
	}
	return contents
}

// Diff writes the edits as a unified diff, which "git apply" and "patch -p1" take in dir.
func Diff(w io.Writer, dir string, edits []Edit) error {
	for _, e := range edits {
		name, err := filepath.Rel(dir, e.Path)
		if err != nil {
			return err
		}
		_, hunks, changed := bytes.Cut(diff.Diff("", e.Old, "", e.New), []byte("\n+++ \n"))
		if !changed {
			continue
		}
		from := patchName("a", name)
		if e.Old == nil {
			from = "/dev/null"
		}
		if _, err := fmt.Fprintf(w, "--- %s\n+++ %s\n%s", from, patchName("b", name), hunks); err != nil {
			return err
		}
	}
	return nil
}

// patchName spells a file's name as git does, so that patch finds its end.
func patchName(side, name string) string {
	name = side + "/" + filepath.ToSlash(name)
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name {
		return quoted
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// Apply makes all of the edits or none, and each as [Create] does. It refuses if a file
// no longer holds what its edit started from.
func Apply(edits []Edit) error {
	staged := make([]*File, len(edits))
	for i, e := range edits {
		now, err := os.ReadFile(e.Path)
		if err != nil && (e.Old != nil || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
		if !bytes.Equal(now, e.Old) {
			return fmt.Errorf("%s has changed since it was read", e.Path)
		}
		if staged[i], err = Create(e.Path, 0o666); err != nil {
			return err
		}
		defer staged[i].Discard()
		if _, err := staged[i].Write(e.New); err != nil {
			return err
		}
	}
	for i, f := range staged {
		if err := f.Commit(); err != nil {
			return errors.Join(err, Undo(edits[:i]))
		}
	}
	return nil
}

// Undo gives the files of edits that were applied their old content.
func Undo(edits []Edit) error {
	var errs []error
	for _, e := range edits {
		if e.Old == nil {
			errs = append(errs, os.Remove(e.Path))
		} else {
			errs = append(errs, Write(e.Path, e.Old, 0o666))
		}
	}
	return errors.Join(errs...)
}
