// Package report is the view of bench, bench --get and compare. It also has the parts
// that the views of suite, load and sweep share with them. It reads results and advice,
// and measures nothing.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Bench is the report of bench: what was found, and what to do about it.
type Bench struct {
	Result  *result.Bench
	Verdict *advise.Verdict // nil leaves the verdict out
	// Full adds every finding and figure to the text and the Markdown. The HTML
	// page always has them.
	Full bool
	// ShowValues lets the HTML and the Markdown quote the samples, as the text and
	// the JSON always do.
	ShowValues bool
}

// WriteText writes the report for a terminal, where the verdict comes last so that
// it stays in sight.
func (s Bench) WriteText(w io.Writer, colour bool) error {
	s.ShowValues = true
	sections := []render.Section{{Blocks: s.results().Blocks}, {Blocks: s.Digest().Blocks}}
	if s.Full {
		sections = slices.Concat(sections[:1], s.findings(), s.details(), []render.Section{s.reasoning(), s.Setting()})
	}
	return render.Document{
		Title: s.Result.Input.Name + ": " + s.Subject(), Remarks: s.Remarks(), Sections: append(sections, s.verdict()),
	}.WriteText(w, colour)
}

// WriteMarkdown writes the report in GitHub's Markdown, with the verdict first.
func (s Bench) WriteMarkdown(w io.Writer) error {
	rest := []render.Section{s.Digest(), render.NewSection("Setting", render.Note(s.Machine()))}
	if s.Full {
		rest = slices.Concat(s.findings(), s.details(), []render.Section{s.reasoning(), s.schemas(), s.Setting()})
	}
	return render.Document{
		Title: s.title(), Subject: s.Subject(), Remarks: s.Remarks(), Sections: append([]render.Section{s.verdict(), s.results()}, rest...),
	}.WriteMarkdown(w)
}

// WriteHTML writes the full report with charts.
func (s Bench) WriteHTML(w io.Writer) error {
	s.Full = true
	return render.Document{
		Title: s.title(), Subject: s.Subject(), Remarks: s.Remarks(), Footer: s.Footer(),
		Sections: slices.Concat([]render.Section{s.verdict()}, s.charts(), []render.Section{s.results(), s.Changes(), s.edges()}),
		Folded:   slices.Concat([]render.Section{s.reasoning(), s.behaviour()}, s.details(), []render.Section{s.schemas(), s.Setting()}),
	}.WriteHTML(w)
}

// WriteJSON writes the result's own fields, and beside them what follows from them.
func (s Bench) WriteJSON(w io.Writer) error {
	fastest := map[result.Operation][]string{}
	for _, op := range []result.Operation{result.Decode, result.Encode, result.RoundTrip} {
		fastest[op] = op.Fastest(s.Result.Codecs)
	}
	return render.WriteJSON(w, struct {
		*result.Bench
		Verdict *advise.Verdict               `json:"verdict,omitempty"`
		Noise   *result.Noise                 `json:"noise,omitempty"`
		Fastest map[result.Operation][]string `json:"fastest"`
	}{s.Result, s.Verdict, s.noise(), fastest})
}

func (s Bench) noise() *result.Noise {
	return result.MeasureNoise([]result.Workload{{Codecs: s.Result.Codecs, Control: s.Result.Control}})
}

func (s Bench) title() string { return "Go codecs on " + s.Result.Input.Name }

// Subject says what was measured, and how well.
func (s Bench) Subject() string {
	in, noun := s.Result.Input, "message"
	if in.Generated {
		noun = "generated message"
	}
	parts := []string{fmt.Sprintf("%s of %s as JSON", text.Count(in.Messages, noun), text.Size(in.Minified))}
	switch {
	case in.Type != "":
		parts = append(parts, "type "+in.Type)
	case in.Message != "":
		parts = append(parts, "schema "+in.Message)
	case in.Untyped:
		parts = append(parts, "decoded into any")
	default:
		parts = append(parts, "inferred types")
	}
	parts = append(parts, text.Count(s.Result.Setting.Rounds, "round"))
	if n := s.noise(); n != nil {
		parts = append(parts, fmt.Sprintf("noise %.1f%%", 100*max(n.Encode, n.Decode)))
	}
	return strings.Join(parts, ", ")
}

// Remarks are what the reader should know before trusting any figure.
func (s Bench) Remarks() []render.Block {
	var blocks []render.Block
	if notes := s.Result.Input.Notes; len(notes) > 0 {
		blocks = append(blocks, render.Note(strings.Join(notes, " ")))
	}
	return slices.Concat(blocks, controlNotes(s.Result.Setting), Warnings(s.Result.Warnings))
}
