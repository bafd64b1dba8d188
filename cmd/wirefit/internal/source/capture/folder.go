package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/captured"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// ignoreName is that of a file that keeps the messages, which may hold secrets, out of commits.
const ignoreName = ".gitignore"

// A folder is where a capture goes.
type folder struct {
	path    string
	isNew   bool
	earlier []string // the files of the capture that this one replaces
}

// openFolder makes sure, before the command runs, that the folder can be written and holds nothing
// but an earlier capture.
func openFolder(path string) (*folder, error) {
	f := &folder{path: path}
	entries, err := os.ReadDir(path)
	if f.isNew = errors.Is(err, fs.ErrNotExist); f.isNew {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the folder %s: %w", text.FileName(path), errors.Unwrap(err))
	}
	var ours []string
	if index, err := captured.Read(path); err == nil {
		for _, file := range index.Files {
			f.earlier = append(f.earlier, file.Name)
		}
		ours = slices.Concat(f.earlier, []string{captured.IndexName, ignoreName})
	}
	for _, entry := range entries {
		if !slices.Contains(ours, entry.Name()) {
			return nil, fmt.Errorf("the folder %s holds %s, which is not from a capture: name a new or empty folder", text.FileName(path), text.FileName(entry.Name()))
		}
	}
	return f, files.Check(filepath.Join(path, captured.IndexName))
}

// close removes a folder that was made in vain.
func (f *folder) close() {
	if f.isNew {
		os.Remove(f.path) // which spares one that is not empty
	}
}

// save writes a sample of each type in the spool. If there is none, the folder stays as it was.
func (f *folder) save(program *gotype.Program, spool recorder.Spool, report *Report) error {
	list, err := recordings(spool)
	if err != nil {
		return err
	}
	names := newNamer(program)
	// A declared type has the first claim to its name.
	slices.SortStableFunc(list, func(a, b *recording) int { return cmp.Compare(names.typeArgument(b.Type), names.typeArgument(a.Type)) })
	for _, r := range list {
		s, err := r.sample(spool)
		if report.LeftOut += s.leftOut; err != nil {
			return err
		} else if s.messages == 0 {
			continue
		}
		file := captured.File{
			Name: names.fileName(display(r.Type)), GoType: display(r.Type), Type: names.typeArgument(r.Type), Codec: s.codec,
			Messages: s.messages, Seen: int64(math.Round(s.seen)), Bytes: int64(math.Round(s.bytes)),
		}
		if err := f.write(file.Name, s.lines); err != nil {
			return err
		}
		report.Files = append(report.Files, file)
	}
	if len(report.Files) == 0 {
		return nil
	}
	slices.SortStableFunc(report.Files, func(a, b captured.File) int {
		return cmp.Or(cmp.Compare(min(len(b.Type), 1), min(len(a.Type), 1)), cmp.Compare(b.Bytes, a.Bytes))
	})
	for _, name := range f.earlier {
		if !slices.ContainsFunc(report.Files, func(file captured.File) bool { return file.Name == name }) {
			os.Remove(filepath.Join(f.path, name)) // the user may have been first
		}
	}
	return errors.Join(f.write(ignoreName, []byte("*\n")), (&captured.Index{Dir: program.Dir, Files: report.Files}).Write(f.path))
}

// write also narrows the mode of a folder or a file that was there before.
func (f *folder) write(name string, data []byte) error {
	path := filepath.Join(f.path, name)
	if err := os.Chmod(f.path, 0o700); err != nil {
		return err
	}
	if err := files.Write(path, data, 0o600); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}
