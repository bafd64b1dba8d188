package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An outcome is how Wirefit did in a range.
type outcome int

const (
	unopposed outcome = iota // it did not run, or no peer could win
	ahead
	tied
	behind
)

func outcomeIn(c result.Trend, r result.Range) outcome {
	ours, entered := c.Ours()
	peerLeads := slices.ContainsFunc(c.Lines, func(l result.Line) bool { return !l.Ours && slices.Contains(r.Leaders, l.Name) })
	switch oursLeads := slices.Contains(r.Leaders, ours.Name); {
	case !entered, !peerLeads && r.Ratios == nil:
		return unopposed
	case !peerLeads:
		return ahead
	case oursLeads:
		return tied
	}
	return behind
}

// findings are the ranges of a dimension, and what happens between them.
func findings(d result.Dimension) []render.Block {
	g := render.NewTable(render.Names, "format", "direction", "range").With(render.Words, "fastest").With(render.Names, "Wirefit, to the best peer")
	var events render.List
	for _, c := range d.Trends() {
		format, direction := c.Format, c.Direction
		for _, r := range c.Ranges {
			line := render.Row{Cells: []string{format, direction, span(r.From, r.To), leadersText(c, r.Leaders), marginText(c, r)}}
			if outcomeIn(c, r) == behind {
				line.Style = render.Caution
			}
			g.Rows, format, direction = append(g.Rows, line), "", ""
		}
		events = append(events, trendEvents(c)...)
	}
	return []render.Block{g, append(events, troubles(d)...)}
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

func starredIn(c result.Trend, measured ...string) string {
	var marked []string
	for _, l := range c.Lines {
		if slices.Contains(measured, l.Name) {
			marked = append(marked, starred(l.Codec))
		}
	}
	return strings.Join(marked, ", ")
}

func leadersText(c result.Trend, leaders []string) string {
	switch len(leaders) {
	case 0:
		return "none can win"
	case 1:
		return starredIn(c, leaders...)
	}
	return "tie: " + starredIn(c, leaders...)
}

func marginText(c result.Trend, r result.Range) string {
	switch o := outcomeIn(c, r); {
	case o == unopposed:
		return "-"
	case o == tied:
		return "tied"
	case r.Ratios == nil:
		return "cannot win"
	case o == ahead:
		return span(text.Times(slices.Min(r.Ratios)), text.Times(slices.Max(r.Ratios))) + " as fast"
	}
	return span(text.Times(1/slices.Max(r.Ratios)), text.Times(1/slices.Min(r.Ratios))) + " as slow"
}

func trendEvents(c result.Trend) (events render.List) {
	subject := c.Format + " " + c.Direction
	for _, change := range c.Changes {
		events = append(events, fmt.Sprintf("Lead in %s, between %s and %s: from %s to %s.",
			subject, change.After, change.Before, starredIn(c, change.Old...), starredIn(c, change.New...)))
	}
	var steps render.Groups[[2]string]
	for _, cliff := range c.Cliffs {
		steps.Add(starredIn(c, cliff.Codec)+" "+text.Times(cliff.Factor), [2]string{cliff.After, cliff.Before})
	}
	for _, step := range steps {
		events = append(events, fmt.Sprintf("Cliff in %s, between %s and %s, in cost per byte: %s.",
			subject, step.Key[0], step.Key[1], strings.Join(step.Names, ", ")))
	}
	return events
}

// troubles says which codecs cannot win at which points, and why.
func troubles(d result.Dimension) (items render.List) {
	var points render.Groups[[2]string]
	for _, p := range d.Points {
		for _, w := range p.Formats {
			for _, m := range w.Codecs {
				if why := report.WhyIneligible(m); why != "" {
					points.Add(p.Label, [2]string{starred(m.Codec), why})
				}
			}
		}
	}
	for _, g := range points {
		where := ""
		if len(g.Names) < len(d.Points) {
			where = " at " + strings.Join(g.Names, ", ")
		}
		items = append(items, fmt.Sprintf("%s cannot win%s: %s.", g.Key[0], where, strings.TrimSuffix(g.Key[1], ".")))
	}
	return items
}

// timeTables has a table for each course.
func timeTables(d result.Dimension) (blocks []render.Block) {
	for _, c := range d.Trends() {
		g := render.NewTable(render.Names, "codec").With(render.Numbers, c.Labels...)
		for _, l := range c.Lines {
			cells := []string{starred(l.Codec)}
			for _, cost := range l.Costs {
				if cells = append(cells, "-"); cost.Figures != nil {
					cells[len(cells)-1] = strings.ReplaceAll(text.Duration(cost.CPU.Median), " ", "")
				}
			}
			g.Add(cells...)
		}
		blocks = append(blocks, render.Heading(c.Format+" "+c.Direction+", median CPU time per message"), g)
	}
	return blocks
}

func (s Sweep) summary() render.Section {
	points := map[outcome]int{}
	var changes, cliffs, ourCliffs int
	var lost render.Groups[string]
	for _, c := range s.Result.Trends() {
		for _, r := range c.Ranges {
			o := outcomeIn(c, r)
			if points[o] += r.Points; o == behind {
				lost.Add(c.Dimension+" "+span(r.From, r.To), c.Format+" "+c.Direction)
			}
		}
		changes, cliffs = changes+len(c.Changes), cliffs+len(c.Cliffs)
		for _, l := range c.Lines {
			for _, cliff := range c.Cliffs {
				if l.Ours && l.Name == cliff.Codec {
					ourCliffs++
				}
			}
		}
	}
	blocks := []render.Block{render.Headline(text.Count(changes, "change") + " of the lead, and " + text.Count(cliffs, "cliff"))}
	if all := points[ahead] + points[tied] + points[behind]; all > 0 {
		blocks = append(blocks, render.Paragraph(fmt.Sprintf("Over all points, formats and directions, Wirefit is ahead in %d, tied in %d and behind in %d. It has %s.",
			points[ahead], points[tied], points[behind], text.Count(ourCliffs, "cliff"))))
	}
	var losses render.List
	for _, g := range lost {
		losses = append(losses, "Behind in "+g.Key+": "+strings.Join(g.Names, "; ")+".")
	}
	key := fmt.Sprintf("*Ours. A cliff is a rise from one point to the next of at least %vx, per byte and per message, beyond both intervals.", result.CliffFactor)
	if s.Result.Noise != nil {
		key += " Noise: " + report.NoiseText(s.Result.Noise) + "."
	}
	return render.NewSection("Summary", append(blocks, losses, render.Note(key))...)
}
