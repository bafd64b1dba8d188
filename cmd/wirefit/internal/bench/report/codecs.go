package report

import (
	"fmt"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// shownExamples is the number of changes that a short report quotes for a codec.
const shownExamples = 3

// Marked adds the footnote marks to a codec's name: * for Wirefit's own, and † for one
// that cannot win.
func Marked(name string, ours, cannotWin bool) string {
	name += " "
	if ours {
		name += "*"
	}
	if cannotWin {
		name += "†"
	}
	return strings.TrimSpace(name)
}

// Label is [Marked] for a codec that cannot win if it does less work than the others.
func Label(c codecs.Codec) string { return Marked(c.Name, c.Ours, !c.Ours && !c.Strict && !c.Defaults) }

// Winners names one winner, or a tie.
func Winners(measured []string) string {
	if len(measured) == 1 {
		return measured[0]
	}
	return "a tie of " + strings.Join(measured, ", ")
}

// Estimate writes a time with its interval.
func Estimate(e result.Estimate) string { return text.Duration(e.Median) + " " + Spread(e) }

// Spread writes an interval as a percentage, always in four columns.
func Spread(e result.Estimate) string {
	if e.Spread() >= 0.995 {
		return ">99%"
	}
	return fmt.Sprintf("%4s", fmt.Sprintf("±%.0f%%", 100*e.Spread()))
}

// Notes says what each codec skips or shares.
func Notes(measured []result.Measurement) render.Section {
	var notes render.List
	for _, m := range measured {
		if n := codecNote(m); n != "" {
			notes = append(notes, m.Name+": "+n+".")
		}
	}
	if len(notes) == 0 {
		return render.Section{}
	}
	return render.Section{Blocks: []render.Block{notes}}
}

func codecNote(m result.Measurement) string {
	if m.Engine == "" {
		return m.Note
	}
	return strings.TrimPrefix(m.Note+"; running on "+m.Engine, "; ")
}

// Trouble explains a status other than OK. The scope, if any, starts with a space.
func Trouble(m result.Measurement, scope string, messages int) render.Section {
	what := fmt.Sprintf("%s %s%s: %s", m.Label(), m.Status, scope, m.Reason)
	if m.Status == result.Changed {
		what = fmt.Sprintf("%s changed %d of %s%s, so it cannot win:", m.Label(), m.Changes.Messages, text.Count(messages, "message"), scope)
	}
	var examples render.List
	for _, c := range m.Changes.Examples[:min(len(m.Changes.Examples), shownExamples)] {
		where := c.Where
		if c.Operation != "" {
			where = c.Operation + ", " + where
		}
		examples = append(examples, fmt.Sprintf("%s: %s (%s)", c.Path, transition(c, render.Width), where))
	}
	if len(m.Changes.Examples) > shownExamples {
		examples = append(examples, "and more, which --json lists")
	}
	return render.Section{Blocks: []render.Block{render.Paragraph(what), examples}}
}
