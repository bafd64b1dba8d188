package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// outputFlags say how a study is shown, and where it goes.
type outputFlags struct {
	json, full, showValues               bool
	save, html, markdown, csv, benchstat string
}

func (f *outputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	registerJSON(cmd, &f.json)
	flags.BoolVar(&f.full, "full", false, "show every finding and figure")
	flags.BoolVar(&f.showValues, "show-values", false, "quote your samples' values in the HTML and Markdown too")
	flags.Var((*outputPath)(&f.save), "save", "keep the study in this `file`, for report and compare; it quotes changed values")
	flags.Var((*outputPath)(&f.html), "html", "write one page with charts to this `file` (\"-\" is standard output)")
	flags.Var((*outputPath)(&f.markdown), "markdown", "write Markdown to this `file`")
	flags.Var((*outputPath)(&f.csv), "csv", "write the figures as CSV to this `file`")
	flags.Var((*outputPath)(&f.benchstat), "benchstat", "write every round in benchstat's format to this `file`")
}

func registerJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON instead of the text")
}

// A document is a report that is either text or JSON.
type document interface {
	WriteText(out io.Writer, colour bool) error
	WriteJSON(out io.Writer) error
}

func printDocument(env Env, asJSON bool, doc document) error {
	if asJSON {
		return failure(doc.WriteJSON(env.Stdout))
	}
	return failure(doc.WriteText(env.Stdout, wantsColour(env.Stdout)))
}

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

// outputs lists those asked for, the saved study first.
func (f *outputFlags) outputs() []output {
	outputs := []output{{saveFlag, f.save}, {htmlFlag, f.html}, {markdownFlag, f.markdown}, {csvFlag, f.csv}, {benchstatFlag, f.benchstat}}
	if f.json {
		outputs = append(outputs, output{jsonFlag, standardStream})
	}
	return slices.DeleteFunc(outputs, func(o output) bool { return o.path == "" })
}

func (o output) toFile() bool { return o.path != standardStream }

// check makes sure that every output can be written, before there is a run to lose.
func (f *outputFlags) check() error {
	outputs := f.outputs()
	for i, o := range outputs {
		for _, earlier := range outputs[:i] {
			switch {
			case !o.toFile() && !earlier.toFile():
				return fmt.Errorf("%s and %s cannot share standard output", earlier.flag, o.flag)
			case files.Same(earlier.path, o.path):
				return fmt.Errorf("%s and %s both name %s", earlier.flag, o.flag, o.path)
			}
		}
		if !o.toFile() {
			continue
		}
		if err := files.Check(o.path); err != nil {
			return badInput(err)
		}
	}
	return nil
}

// checkInputs refuses an output that would replace one of the given files, or what
// may be a sample in one of the given folders.
func (f *outputFlags) checkInputs(paths []string) error {
	for _, o := range f.outputs() {
		for _, input := range paths {
			switch {
			case !o.toFile() || input == standardStream:
			case files.Same(o.path, input):
				return badInput(fmt.Errorf("%s %s would overwrite an input", o.flag, o.path))
			case mayBeSampleIn(input, o.path):
				return badInput(fmt.Errorf("%s %s would overwrite a file in %s, which is an input", o.flag, o.path, input))
			}
		}
	}
	return nil
}

func mayBeSampleIn(folder, path string) bool {
	path, err := filepath.EvalSymlinks(path) // fails unless the file exists
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || slices.Contains([]string{".html", ".htm", ".md", ".csv", ".txt"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if files.Same(parent, folder) {
			return true
		}
	}
	return false
}

// present gives the verdict on a study, and writes every output that it can. The
// flags have passed their checks.
func present(env Env, s *study.Study, advice *adviceFlags, output *outputFlags) error {
	var problems []string
	outputs := output.outputs()
	if output.save != "" && output.save != standardStream { // before anything else can go wrong
		if err := study.Save(output.save, s); err != nil {
			problems = append(problems, err.Error())
		}
		outputs = outputs[1:]
	}
	doc := report.Study{Study: s, Verdict: advise.Decide(s, advice.needs, advice.service), Full: output.full, ShowValues: output.showValues}
	toPassOn := doc
	if !doc.ShowValues {
		toPassOn.Study = s.Veiled()
		toPassOn.Verdict = advise.Decide(toPassOn.Study, advice.needs, advice.service)
	}
	problems = append(problems, writeOutputs(env, outputs, doc.WriteText, map[string]renderer{
		saveFlag: func(out io.Writer) error { return study.Write(out, s) },
		htmlFlag: toPassOn.WriteHTML, markdownFlag: toPassOn.WriteMarkdown,
		csvFlag: doc.WriteCSV, benchstatFlag: doc.WriteBenchstat, jsonFlag: doc.WriteJSON,
	})...)
	if !slices.ContainsFunc(s.Codecs, func(m lab.Measurement) bool { return m.Status.Timed() }) {
		problems = append(problems, "no codec could be measured")
	}
	return failures(problems)
}

// A renderer writes one form of a report.
type renderer func(io.Writer) error

// writeOutputs writes each output by its flag's renderer, and the text unless another takes
// standard output. It goes on after a failure, and returns them all.
func writeOutputs(env Env, outputs []output, text func(out io.Writer, colour bool) error, renderers map[string]renderer) (problems []string) {
	note := func(err error) {
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	// Standard output comes last, since a closed pipe ends the process.
	last := func(out io.Writer) error { return text(out, wantsColour(out)) }
	for _, o := range outputs {
		if o.toFile() {
			note(o.writeFile(renderers[o.flag]))
		} else {
			last = renderers[o.flag]
		}
	}
	note(last(env.Stdout))
	return problems
}

func (o output) writeFile(render renderer) error {
	var b bytes.Buffer
	if err := render(&b); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	if o.flag == saveFlag { // it quotes samples
		return files.Write(o.path, b.Bytes(), 0o600)
	}
	return files.Write(o.path, b.Bytes(), 0o666)
}

func failures(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return failure(errors.New(strings.Join(problems, "; ")))
}

func wantsColour(out io.Writer) bool { return columns(out) > 0 && os.Getenv("NO_COLOR") == "" }
