package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

// An outcome is how Wirefit fared in a range.
type outcome int

const (
	unopposed outcome = iota // it did not run, or no peer could win
	ahead
	tied
	behind
)

func outcomeIn(c sweep.Course, r sweep.Range) outcome {
	ours, entered := c.Ours()
	peerLeads := slices.ContainsFunc(c.Lines, func(l sweep.Line) bool { return !l.Ours && slices.Contains(r.Leaders, l.Name) })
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

// sweepFindings are the ranges of a dimension, and what happens between them.
func sweepFindings(d sweep.Dimension) []block {
	g := new(grid).with(names, "format", "direction", "range").with(words, "fastest").with(names, "Wirefit, to the best peer")
	var events list
	for _, c := range d.Courses() {
		format, direction := c.Format, c.Direction
		for _, r := range c.Ranges {
			line := row{cells: []string{format, direction, span(r.From, r.To), leadersText(c, r.Leaders), marginText(c, r)}}
			if outcomeIn(c, r) == behind {
				line.style = yellow
			}
			g.Rows, format, direction = append(g.Rows, line), "", ""
		}
		events = append(events, courseEvents(c)...)
	}
	return []block{g, append(events, sweepTroubles(d)...)}
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

func starredIn(c sweep.Course, codecs ...string) string {
	var marked []string
	for _, l := range c.Lines {
		if slices.Contains(codecs, l.Name) {
			marked = append(marked, starred(l.Codec))
		}
	}
	return strings.Join(marked, ", ")
}

func leadersText(c sweep.Course, leaders []string) string {
	switch len(leaders) {
	case 0:
		return "none can win"
	case 1:
		return starredIn(c, leaders...)
	}
	return "tie: " + starredIn(c, leaders...)
}

func marginText(c sweep.Course, r sweep.Range) string {
	switch o := outcomeIn(c, r); {
	case o == unopposed:
		return "-"
	case o == tied:
		return "tied"
	case r.Ratios == nil:
		return "cannot win"
	case o == ahead:
		return span(times(slices.Min(r.Ratios)), times(slices.Max(r.Ratios))) + " as fast"
	}
	return span(times(1/slices.Max(r.Ratios)), times(1/slices.Min(r.Ratios))) + " as slow"
}

func courseEvents(c sweep.Course) (events list) {
	subject := c.Format + " " + c.Direction
	for _, change := range c.Changes {
		events = append(events, fmt.Sprintf("Lead in %s, between %s and %s: from %s to %s.",
			subject, change.After, change.Before, starredIn(c, change.Old...), starredIn(c, change.New...)))
	}
	var steps grouping[[2]string]
	for _, cliff := range c.Cliffs {
		steps.add(starredIn(c, cliff.Codec)+" "+times(cliff.Factor), [2]string{cliff.After, cliff.Before})
	}
	for _, step := range steps {
		events = append(events, fmt.Sprintf("Cliff in %s, between %s and %s, in cost per byte: %s.",
			subject, step.said[0], step.said[1], strings.Join(step.subjects, ", ")))
	}
	return events
}

// sweepTroubles says which codecs cannot win at which points, and why.
func sweepTroubles(d sweep.Dimension) (troubles list) {
	var points grouping[[2]string]
	for _, p := range d.Points {
		for _, w := range p.Formats {
			for _, m := range w.Codecs {
				if why := whyBarred(m); why != "" {
					points.add(p.Label, [2]string{starred(m.Codec), why})
				}
			}
		}
	}
	for _, g := range points {
		where := ""
		if len(g.subjects) < len(d.Points) {
			where = " at " + strings.Join(g.subjects, ", ")
		}
		troubles = append(troubles, fmt.Sprintf("%s cannot win%s: %s.", g.said[0], where, strings.TrimSuffix(g.said[1], ".")))
	}
	return troubles
}

func whyBarred(m lab.Measurement) string {
	switch {
	case !m.Status.Timed():
		return string(m.Status) + ", " + m.Reason
	case m.Status == lab.Changed && len(m.Changes.Examples) > 0:
		first := m.Changes.Examples[0]
		return fmt.Sprintf("it changed the data (%s at %s)", first.Kind, first.Path)
	case m.Status == lab.Changed:
		return "it changed the data"
	case !m.Strict:
		return "it does less work"
	case m.Aliases:
		return "in decoding, its values point into the input"
	}
	return ""
}

// sweepTimes has a table for each course.
func sweepTimes(d sweep.Dimension) (blocks []block) {
	for _, c := range d.Courses() {
		g := new(grid).with(names, "codec").with(numbers, c.Labels...)
		for _, l := range c.Lines {
			cells := []string{starred(l.Codec)}
			for _, cost := range l.Costs {
				if cells = append(cells, "-"); cost.Figures != nil {
					cells[len(cells)-1] = strings.ReplaceAll(duration(cost.CPU.Median), " ", "")
				}
			}
			g.add(cells...)
		}
		blocks = append(blocks, heading(c.Format+" "+c.Direction+", median CPU time per message"), g)
	}
	return blocks
}

func (s Sweep) summary() section {
	points := map[outcome]int{}
	var changes, cliffs, ourCliffs int
	var lost grouping[string]
	for _, c := range s.courses() {
		for _, r := range c.Ranges {
			o := outcomeIn(c, r)
			if points[o] += r.Points; o == behind {
				lost.add(c.Dimension+" "+span(r.From, r.To), c.Format+" "+c.Direction)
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
	blocks := []block{headline(plural(changes, "change") + " of the lead, and " + plural(cliffs, "cliff"))}
	if all := points[ahead] + points[tied] + points[behind]; all > 0 {
		blocks = append(blocks, paragraph(fmt.Sprintf("Over all points, formats and directions, Wirefit is ahead in %d, tied in %d and behind in %d. It has %s.",
			points[ahead], points[tied], points[behind], plural(ourCliffs, "cliff"))))
	}
	var losses list
	for _, g := range lost {
		losses = append(losses, "Behind in "+g.said+": "+strings.Join(g.subjects, "; ")+".")
	}
	key := fmt.Sprintf("*Ours. A cliff is a rise from one point to the next of at least %vx, per byte and per message, beyond both intervals.", sweep.CliffFactor)
	if s.Result.Noise != nil {
		key += " Noise: " + noiseText(s.Result.Noise) + "."
	}
	return section{"Summary", append(blocks, losses, note(key))}
}
