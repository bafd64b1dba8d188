package bench

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// Output says how a result is shown, and where it goes.
type Output struct {
	JSON       bool // in place of the text
	Full       bool
	ShowValues bool // quote samples in HTML and Markdown too
	// Each of these is a file, "-" for standard output, or empty.
	Save, HTML, Markdown, CSV, Benchstat string
}

// standardStream is the path of standard input or standard output.
const standardStream = "-"

// An output is one rendering that the user asked for.
type output struct{ flag, path string }

const (
	saveFlag      = "--save"
	htmlFlag      = "--html"
	markdownFlag  = "--markdown"
	csvFlag       = "--csv"
	benchstatFlag = "--benchstat"
	jsonFlag      = "--json"
)

// outputs lists those asked for, the saved result first.
func (f Output) outputs() []output {
	outputs := []output{{saveFlag, f.Save}, {htmlFlag, f.HTML}, {markdownFlag, f.Markdown}, {csvFlag, f.CSV}, {benchstatFlag, f.Benchstat}}
	if f.JSON {
		outputs = append(outputs, output{jsonFlag, standardStream})
	}
	return slices.DeleteFunc(outputs, func(o output) bool { return o.path == "" })
}

func (o output) toFile() bool { return o.path != standardStream }

// check makes sure that every output can be written, before anything is measured.
func (f Output) check() error {
	outputs := f.outputs()
	for i, o := range outputs {
		for _, earlier := range outputs[:i] {
			switch {
			case !o.toFile() && !earlier.toFile():
				return usagef("%s and %s cannot share standard output", earlier.flag, o.flag)
			case files.Same(earlier.path, o.path):
				return usagef("%s and %s both name %s", earlier.flag, o.flag, o.path)
			}
		}
		if !o.toFile() {
			continue
		}
		if err := files.Check(o.path); err != nil {
			return &InputError{err}
		}
	}
	return nil
}

// checkInputs refuses an output that would replace one of the given files, or what
// may be a sample in one of the given folders.
func (f Output) checkInputs(paths []string) error {
	for _, o := range f.outputs() {
		for _, input := range paths {
			switch {
			case !o.toFile() || input == standardStream:
			case files.Same(o.path, input):
				return &InputError{fmt.Errorf("%s %s would overwrite an input", o.flag, o.path)}
			case files.MayBeSampleIn(input, o.path):
				return &InputError{fmt.Errorf("%s %s would overwrite a file in %s, which is an input", o.flag, o.path, input)}
			}
		}
	}
	return nil
}

// refuseBenchstat is for the commands whose results have no such form.
func (f Output) refuseBenchstat(command string) error {
	if f.Benchstat != "" {
		return usagef("--benchstat is for a result of bench; for the figures of %s use --csv", command)
	}
	return nil
}

// save writes the file that --save names, if any. It is the first output, so that no
// failure in a report can cost the measurements.
func (f Output) save(file result.File) []error {
	if f.Save == "" || f.Save == standardStream {
		return nil
	}
	return []error{file.Save(f.Save)}
}

// A renderer writes one form of a report.
type renderer func(io.Writer) error

// write writes each output with its flag's renderer, and the text unless another output takes
// standard output. The file of --save is left to [Output.save]. It continues after a failure.
func (f Output) write(c Console, text func(out io.Writer, colour bool) error, renderers map[string]renderer) (problems []error) {
	// Standard output comes last, since a closed pipe ends the process.
	last := func(out io.Writer) error { return text(out, c.Colour) }
	for _, o := range f.outputs() {
		if !o.toFile() {
			last = renderers[o.flag]
		} else if o.flag != saveFlag {
			problems = append(problems, writeFile(o.path, renderers[o.flag]))
		}
	}
	return append(problems, last(c.Stdout))
}

func writeFile(path string, render renderer) error {
	var b bytes.Buffer
	if err := render(&b); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return files.Write(path, b.Bytes(), 0o666)
}

// checkNewFolder accepts a folder that is empty or missing, or none.
func checkNewFolder(flag, dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	switch {
	case len(entries) > 0:
		return &InputError{fmt.Errorf("%s needs a new or empty folder, and %s holds files", flag, dir)}
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return &InputError{fmt.Errorf("%s: %w", flag, err)}
	}
	return nil
}
