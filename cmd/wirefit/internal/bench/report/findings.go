package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// digestColumns is the width of a path or a value in the digest.
const digestColumns = 40

// measurements lists every codec in every mode, timed or not.
func (s Bench) measurements() []result.Measurement {
	var all []result.Measurement
	for _, m := range s.Result.Codecs {
		all = append(append(all, m), m.Modes...)
	}
	return all
}

// Digest says in a line each what changed the data and what did not run.
func (s Bench) Digest() render.Section {
	var lines render.List
	places := map[string]int{} // of a line, or of the text that follows its names
	if losses := s.Result.TypeLosses; losses.Messages > 0 {
		lines = append(lines, "The Go type changes "+s.worst(losses))
		places[lines[0]] = placeOf(losses)
	} else if limits := s.Result.TypeLimits; len(limits) > 0 {
		lines = append(lines, fmt.Sprintf("The Go type cannot keep %s: %s%s", limits[0].Path, limits[0].Reason, andMore(len(limits)-1)))
	}
	var outcomes render.Groups[string]
	add := func(name, outcome string, f result.Findings) {
		outcomes.Add(name, outcome)
		places[outcome] = placeOf(f)
	}
	for _, f := range s.Result.Formats {
		if f.Losses.Messages > 0 {
			add(f.Name, " (any codec) changed "+s.worst(f.Losses), f.Losses)
		}
	}
	for _, m := range s.Result.Codecs {
		if m.Status != result.OK {
			add(m.Name, " "+s.outcome(m), m.Changes)
		}
		for _, mode := range m.Modes {
			if mode.Status != result.OK && mode.Status != m.Status {
				add(mode.Label(), " "+s.outcome(mode), mode.Changes)
			}
		}
	}
	for _, g := range outcomes {
		line := strings.Join(g.Names, ", ") + g.Key
		lines, places[line] = append(lines, line), places[g.Key]
	}
	slices.SortStableFunc(lines, func(a, b string) int { return places[a] - places[b] })
	if len(lines) == 0 {
		lines = render.List{"Every codec kept every message intact."}
	}
	return render.NewSection("What changed", lines)
}

// placeOf orders the digest: real losses, those that keep every value, and what did not run.
func placeOf(f result.Findings) int {
	switch {
	case len(f.Examples) == 0:
		return 2
	case f.Examples[0].Kind.Compare(result.TimeZone) >= 0:
		return 1
	}
	return 0
}

// outcome explains a status other than OK.
func (s Bench) outcome(m result.Measurement) string {
	if m.Status == result.Changed {
		return "changed " + s.worst(m.Changes)
	}
	line := string(m.Status) + ": " + m.Reason
	if i := slices.IndexFunc(m.Changes.Examples, fatal); i >= 0 && s.ShowValues {
		line = strings.TrimSuffix(line, ".") + ": " + text.Quote(m.Changes.Examples[i].After, 5*digestColumns) // the cause tends to come last
	}
	return line
}

// fatal reports whether After holds a codec's error and not a value.
func fatal(c result.Change) bool { return c.Kind == result.Refusal || c.Kind == result.Crash }

// worst counts the messages that changed, and gives one example.
func (s Bench) worst(f result.Findings) string {
	line := fmt.Sprintf("%d of %d", f.Messages, s.Result.Input.Messages)
	if len(f.Examples) == 0 {
		return line
	}
	c := f.Examples[0]
	what := "(" + string(c.Kind) + ")"
	if s.ShowValues {
		what = transition(c, digestColumns)
	}
	return fmt.Sprintf("%s: %s %s%s", line, text.Quote(c.Path, digestColumns), what, andMore(len(f.Examples)+f.More-1))
}

// transition quotes a change, with each side in at most that many columns.
func transition(c result.Change, columns int) string {
	if fatal(c) {
		return string(c.Kind) + ": " + text.Quote(c.After, 2*columns)
	}
	return text.Quote(cmp.Or(c.Before, "absent"), columns) + " → " + text.Quote(cmp.Or(c.After, "absent"), columns)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(", and %d more", n)
}

// findings are the changes to the samples, and those that other data could suffer.
func (s Bench) findings() []render.Section {
	return []render.Section{s.Changes(), s.edges(), s.behaviour()}
}

// Changes lists every finding under its cause: the Go type, the format or the codec.
func (s Bench) Changes() render.Section {
	blocks := s.changeTable("Lost by the Go type, even with "+codecs.Baseline, s.Result.TypeLosses)
	causes := render.NewTable(render.Literals, "path").With(render.Words, "cause")
	for _, limit := range s.Result.TypeLimits {
		causes.Add(limit.Path, limit.Reason)
	}
	blocks = append(blocks, causes.Between(render.Heading("What the inferred type cannot keep"))...)
	for _, f := range s.Result.Formats {
		blocks = append(blocks, s.changeTable("Lost by the format "+f.Name+", with any codec", f.Losses)...)
	}
	absent := render.NewTable(render.Names, "codec", "status").With(render.Words, "reason")
	for _, m := range s.measurements() {
		blocks = append(blocks, s.changeTable("Changed by the codec "+m.Label(), m.Changes)...)
		if !m.Status.Timed() {
			absent.Add(m.Label(), string(m.Status), m.Reason)
		}
	}
	if len(blocks) == 0 {
		blocks = []render.Block{render.Paragraph("Every codec that ran kept every message intact.")}
	} else if !s.ShowValues {
		blocks = slices.Insert(blocks, 0, render.Block(render.Note("The values of the samples are left out, and so are keys that are no struct's; --show-values adds them.")))
	}
	return render.NewSection("What changed", append(blocks, absent.Between(render.Heading("Not timed"))...)...)
}

func (s Bench) changeTable(title string, f result.Findings) []render.Block {
	g := render.NewTable(render.Literals, "path").With(render.Names, "kind").With(render.Numbers, "messages").With(render.Words, "first in")
	if s.ShowValues {
		g.With(render.Literals, "before", "after")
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
		g.Add(cells...)
	}
	extent := "the meaning is kept"
	if f.Messages > 0 {
		extent = fmt.Sprintf("%d of %s", f.Messages, text.Count(s.Result.Input.Messages, "message"))
	} else if slices.ContainsFunc(f.Examples, fatal) {
		extent = "it stopped"
	}
	var more render.Block
	if f.More > 0 {
		more = render.Note(fmt.Sprintf("And %d more that were not recorded.", f.More))
	}
	return g.Between(render.Heading(title+": "+extent), more)
}
