package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

// Study is the report of bench: what was found, and what to do about it.
type Study struct {
	Study   *study.Study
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
func (s Study) WriteText(w io.Writer, colour bool) error {
	s.ShowValues = true
	p := page{colour: colour}
	p.wrap(bold, "", "  ", s.Study.Input.Name+": "+s.subject())
	p.blocks(s.remarks())
	sections := []section{{Blocks: s.results().Blocks}, {Blocks: s.digest().Blocks}}
	if s.Full {
		sections = slices.Concat(sections[:1], s.findings(), s.details(), []section{s.reckoning(), s.setting()})
	}
	for _, sec := range append(sections, s.verdict()) {
		p.section(sec)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// WriteMarkdown writes the report in GitHub's Markdown, with the verdict first.
func (s Study) WriteMarkdown(w io.Writer) error {
	var m markdown
	m.paragraph("# " + markdownText(s.title()))
	m.blocks(append([]block{note(s.subject())}, s.remarks()...))
	rest := []section{s.digest(), {"Setting", []block{note(s.machine())}}}
	if s.Full {
		rest = slices.Concat(s.findings(), s.details(), []section{s.reckoning(), s.schemas(), s.setting()})
	}
	for _, sec := range append([]section{s.verdict(), s.results()}, rest...) {
		m.section(sec)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

// WriteJSON writes the Study's own fields, and beside them what follows from them.
func (s Study) WriteJSON(w io.Writer) error {
	fastest := map[advise.Operation][]string{}
	for _, op := range []advise.Operation{advise.Decode, advise.Encode, advise.RoundTrip} {
		fastest[op] = op.Fastest(s.Study.Codecs)
	}
	return writeJSON(w, struct {
		*study.Study
		Verdict *advise.Verdict               `json:"verdict,omitempty"`
		Noise   *advise.Noise                 `json:"noise,omitempty"`
		Fastest map[advise.Operation][]string `json:"fastest"`
	}{s.Study, s.Verdict, s.noise(), fastest})
}

func (s Study) noise() *advise.Noise {
	return advise.MeasureNoise([]lab.WorkloadResult{{Codecs: s.Study.Codecs, Control: s.Study.Control}})
}

func (s Study) title() string { return "Go codecs on " + s.Study.Input.Name }

// subject says what was measured, and how well.
func (s Study) subject() string {
	in, noun := s.Study.Input, "message"
	if in.Generated {
		noun = "generated message"
	}
	parts := []string{fmt.Sprintf("%s of %s as JSON", plural(in.Messages, noun), size(in.Minified))}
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
	parts = append(parts, plural(s.Study.Setting.Rounds, "round"))
	if n := s.noise(); n != nil {
		parts = append(parts, fmt.Sprintf("noise %.1f%%", 100*max(n.Encode, n.Decode)))
	}
	return strings.Join(parts, ", ")
}

// remarks are what the reader should know before trusting any figure.
func (s Study) remarks() []block {
	var blocks []block
	if notes := s.Study.Input.Notes; len(notes) > 0 {
		blocks = append(blocks, note(strings.Join(notes, " ")))
	}
	for _, text := range controlNotes(s.Study.Setting) {
		blocks = append(blocks, paragraph(text))
	}
	for _, text := range s.Study.Warnings {
		blocks = append(blocks, warning("Warning: "+text))
	}
	return blocks
}
