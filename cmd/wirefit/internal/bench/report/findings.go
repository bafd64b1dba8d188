package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// digestColumns is the room for a path or a value in the digest.
const digestColumns = 40

// measurements lists every codec in every mode, timed or not.
func (s Study) measurements() []lab.Measurement {
	var all []lab.Measurement
	for _, m := range s.Study.Codecs {
		all = append(append(all, m), m.Modes...)
	}
	return all
}

// digest says in a line each what changed the data and what did not run.
func (s Study) digest() section {
	var lines list
	if losses := s.Study.TypeLosses; losses.Messages > 0 {
		lines = append(lines, "The Go type changes "+s.gravest(losses))
	} else if limits := s.Study.TypeLimits; len(limits) > 0 {
		lines = append(lines, fmt.Sprintf("The Go type cannot keep %s: %s%s", limits[0].Path, limits[0].Reason, andMore(len(limits)-1)))
	}
	var said grouping[string]
	for _, f := range s.Study.Formats {
		if f.Losses.Messages > 0 {
			said.add(f.Name, " (any codec) changed "+s.gravest(f.Losses))
		}
	}
	for _, m := range s.Study.Codecs {
		if m.Status != lab.OK {
			said.add(m.Name, " "+s.outcome(m))
		}
		for _, mode := range m.Modes {
			if mode.Status != lab.OK && mode.Status != m.Status {
				said.add(mode.Label(), " "+s.outcome(mode))
			}
		}
	}
	for _, g := range said {
		lines = append(lines, strings.Join(g.subjects, ", ")+g.said)
	}
	if len(lines) == 0 {
		lines = list{"Every codec kept every message intact."}
	}
	return section{"What changed", []block{lines}}
}

// outcome explains a status other than OK.
func (s Study) outcome(m lab.Measurement) string {
	if m.Status == lab.Changed {
		return "changed " + s.gravest(m.Changes)
	}
	text := string(m.Status) + ": " + m.Reason
	if i := slices.IndexFunc(m.Changes.Examples, fatal); i >= 0 && s.ShowValues {
		text = strings.TrimSuffix(text, ".") + ": " + clip(m.Changes.Examples[i].After, 5*digestColumns) // the cause tends to come last
	}
	return text
}

// fatal reports whether After holds a codec's words and not a value.
func fatal(c lab.Change) bool { return c.Kind == lab.Refusal || c.Kind == lab.Crash }

// gravest counts the messages that changed, and gives one example.
func (s Study) gravest(f lab.Findings) string {
	text := fmt.Sprintf("%d of %d", f.Messages, s.Study.Input.Messages)
	if len(f.Examples) == 0 {
		return text
	}
	c := f.Examples[0]
	what := "(" + string(c.Kind) + ")"
	if s.ShowValues {
		what = transition(c, digestColumns)
	}
	return fmt.Sprintf("%s: %s %s%s", text, clip(c.Path, digestColumns), what, andMore(len(f.Examples)+f.More-1))
}

// transition quotes a change, with each side in at most that many columns.
func transition(c lab.Change, columns int) string {
	if fatal(c) {
		return string(c.Kind) + ": " + clip(c.After, 2*columns)
	}
	return clip(cmp.Or(c.Before, "absent"), columns) + " → " + clip(cmp.Or(c.After, "absent"), columns)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(", and %d more", n)
}

// findings are all that happened to the data, and all that could.
func (s Study) findings() []section {
	return []section{s.changes(), s.edges(), s.behaviour()}
}

// changes lists every finding under what is to blame for it.
func (s Study) changes() section {
	blocks := s.changeGrid("Lost by the Go type, even with "+lab.Baseline, s.Study.TypeLosses)
	causes := new(grid).with(literals, "path").with(words, "cause")
	for _, limit := range s.Study.TypeLimits {
		causes.add(limit.Path, limit.Reason)
	}
	blocks = append(blocks, causes.between(heading("What the inferred type cannot keep"))...)
	for _, f := range s.Study.Formats {
		blocks = append(blocks, s.changeGrid("Lost by the format "+f.Name+", with any codec", f.Losses)...)
	}
	absent := new(grid).with(names, "codec", "status").with(words, "reason")
	for _, m := range s.measurements() {
		blocks = append(blocks, s.changeGrid("Changed by the codec "+m.Label(), m.Changes)...)
		if !m.Status.Timed() {
			absent.add(m.Label(), string(m.Status), m.Reason)
		}
	}
	if len(blocks) == 0 {
		blocks = []block{paragraph("Every codec that ran kept every message intact.")}
	} else if !s.ShowValues {
		blocks = slices.Insert(blocks, 0, block(note("The values of the samples are left out, and so are keys that are no struct's; --show-values adds them.")))
	}
	return section{"What changed", append(blocks, absent.between(heading("Not timed"))...)}
}

func (s Study) changeGrid(title string, f lab.Findings) []block {
	g := new(grid).with(literals, "path").with(names, "kind").with(numbers, "messages").with(words, "first in")
	if s.ShowValues {
		g.with(literals, "before", "after")
	}
	for _, c := range f.Examples {
		where := c.Where
		if c.Operation != "" {
			where = strings.TrimSpace(where + " (" + c.Operation + ")")
		}
		cells := []string{c.Path, string(c.Kind), strconv.Itoa(c.Count), where}
		switch {
		case !s.ShowValues:
		case fatal(c) || c.Before+c.After == "":
			cells = append(cells, c.Before, c.After)
		default:
			cells = append(cells, cmp.Or(c.Before, "absent"), cmp.Or(c.After, "absent"))
		}
		g.add(cells...)
	}
	extent := "the meaning is kept"
	if f.Messages > 0 {
		extent = fmt.Sprintf("%d of %s", f.Messages, plural(s.Study.Input.Messages, "message"))
	} else if slices.ContainsFunc(f.Examples, fatal) {
		extent = "it stopped"
	}
	var more block
	if f.More > 0 {
		more = note(fmt.Sprintf("And %d more that were not recorded.", f.More))
	}
	return g.between(heading(title+": "+extent), more)
}
