package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Comparison is the report on two saved results.
type Comparison struct {
	Old string `json:"old"` // the names of their files
	New string `json:"new"`
	*advise.Comparison
	// FailOver is the growth, as a fraction, past which a difference fails a build.
	FailOver *float64 `json:"fail_over,omitempty"`
}

// Failures returns the differences that exceed FailOver.
func (c Comparison) Failures() []advise.Difference {
	var failures []advise.Difference
	for _, d := range c.Differences {
		if c.fails(d) {
			failures = append(failures, d)
		}
	}
	return failures
}

func (c Comparison) fails(d advise.Difference) bool {
	return c.FailOver != nil && d.Exceeds(*c.FailOver)
}

// WriteText writes the report for a person.
func (c Comparison) WriteText(out io.Writer, colour bool) error {
	differences := render.Section{Blocks: []render.Block{render.Paragraph("Nothing changed beyond the noise.")}}
	if len(c.Differences) > 0 {
		g := render.NewTable(render.Names, "codec", "what").With(render.Numbers, "old", "new", "change").With(render.Names, "")
		for _, d := range c.Differences {
			g.Rows = append(g.Rows, c.row(d))
		}
		differences.Blocks[0] = g
	}
	var rest []render.Block
	for _, group := range []struct {
		title  string
		codecs []string
	}{{"Unchanged", c.Unchanged}, {"Only in the old", c.Removed}, {"Only in the new", c.Added}} {
		if len(group.codecs) > 0 {
			rest = append(rest, render.Paragraph(group.title+": "+strings.Join(group.codecs, ", ")+"."))
		}
	}
	rest = append(rest, render.Note(fmt.Sprintf("A time counts as changed if a rank test says so at the 5%% level, "+
		"and the change exceeds the run-to-run noise of %.1f%%.", 100*c.Noise)))
	return render.Document{
		Title: "From " + c.Old + " to " + c.New, Remarks: Warnings(c.Warnings), Sections: []render.Section{differences, {Blocks: rest}},
	}.WriteText(out, colour)
}

func (c Comparison) row(d advise.Difference) render.Row {
	what, unit := "allocations to decode", text.Short
	switch d.Metric {
	case advise.ChangedMetric:
		what = "messages changed"
	case advise.EncodeTime:
		what, unit = "encode", text.Duration
	case advise.DecodeTime:
		what, unit = "decode", text.Duration
	case advise.EncodedSize:
		what, unit = "size", text.Size
	case advise.EncodeAllocs:
		what = "allocations to encode"
	}
	old, now, change := unit(d.Old), unit(d.New), ""
	if d.Metric == advise.StatusMetric {
		what, old, now = "status", d.OldStatus, d.NewStatus
	} else if d.Old > 0 {
		change = fmt.Sprintf("%+.1f%%", 100*(d.New/d.Old-1))
	}
	style, outcome := render.Good, "better"
	if c.fails(d) {
		style, outcome = render.Caution, "worse, over the limit"
	} else if d.Worse {
		style, outcome = render.Caution, "worse"
	}
	return render.Row{Style: style, Cells: []string{d.Codec, what, old, now, change, outcome}}
}

// WriteJSON writes the report as one JSON document.
func (c Comparison) WriteJSON(out io.Writer) error {
	return render.WriteJSON(out, struct {
		Version int `json:"version"`
		Comparison
		Failures []advise.Difference `json:"failures,omitempty"`
	}{render.JSONVersion, c, c.Failures()})
}
