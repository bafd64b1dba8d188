package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
)

// Comparison is the report on two studies.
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
	p := page{colour: colour}
	p.say("From %s to %s", c.Old, c.New)
	for _, warning := range c.Warnings {
		p.say("Warning: %s", warning)
	}
	p.blank()
	if len(c.Differences) == 0 {
		p.say("Nothing changed beyond the noise.")
	} else {
		rows := []row{{bold, []string{"codec", "what", "old", "new", "change", ""}}}
		for _, d := range c.Differences {
			rows = append(rows, c.row(d))
		}
		p.table("llrrrl", rows)
	}
	p.blank()
	for _, list := range []struct {
		title  string
		codecs []string
	}{{"Unchanged", c.Unchanged}, {"Only in the old", c.Removed}, {"Only in the new", c.Added}} {
		if len(list.codecs) > 0 {
			p.say("%s: %s.", list.title, strings.Join(list.codecs, ", "))
		}
	}
	p.say("A time has changed if a rank test says so at 5%%, and by more than a codec differed from itself (%.1f%%).", 100*c.Noise)
	_, err := io.WriteString(out, p.String())
	return err
}

func (c Comparison) row(d advise.Difference) row {
	what, unit := "allocations to decode", count
	switch d.Metric {
	case advise.ChangedMetric:
		what = "messages changed"
	case advise.EncodeTime:
		what, unit = "encode", duration
	case advise.DecodeTime:
		what, unit = "decode", duration
	case advise.EncodedSize:
		what, unit = "size", size
	case advise.EncodeAllocs:
		what = "allocations to encode"
	}
	old, now, change := unit(d.Old), unit(d.New), ""
	if d.Metric == advise.StatusMetric {
		what, old, now = "status", d.OldStatus, d.NewStatus
	} else if d.Old > 0 {
		change = fmt.Sprintf("%+.1f%%", 100*(d.New/d.Old-1))
	}
	style, outcome := green, "better"
	if c.fails(d) {
		style, outcome = yellow, "worse, over the limit"
	} else if d.Worse {
		style, outcome = yellow, "worse"
	}
	return row{style, []string{Escape(d.Codec), what, old, now, change, outcome}}
}

// WriteJSON writes the report as one JSON document.
func (c Comparison) WriteJSON(out io.Writer) error {
	return writeJSON(out, struct {
		Version int `json:"version"`
		Comparison
		Failures []advise.Difference `json:"failures,omitempty"`
	}{jsonVersion, c, c.Failures()})
}
