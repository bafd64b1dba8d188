// Package view is the report of wirefit compat.
package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

const (
	evidenceBytes   = 24  // that the text shows of a binary message
	evidenceColumns = 160 // and of a value
)

// Compat renders what a change of schema breaks.
type Compat struct{ *compat.Report }

// WriteJSON writes the report as one document.
func (c Compat) WriteJSON(out io.Writer) error {
	return render.WriteJSON(out, struct {
		Version int `json:"version"`
		Breaks  int `json:"breaks"`
		*compat.Report
	}{render.JSONVersion, c.Breaking(), c.Report})
}

// WriteText writes the changes, the most serious first, and then the totals.
func (c Compat) WriteText(out io.Writer, colour bool) error {
	compared := text.Count(c.Messages, "message")
	if c.Enums > 0 {
		compared += " and " + text.Count(c.Enums, "enum")
	}
	if c.RPCs > 0 {
		compared = strings.Replace(compared, " and ", ", ", 1) + " and " + text.Count(c.RPCs, "RPC")
	}
	d := render.Document{Remarks: []render.Block{render.Lines{
		{Text: fmt.Sprintf("%s → %s: %s in %s", c.Old, c.New, text.Count(len(c.Changes), "change"), compared), NoWrap: true},
	}}}
	for i, change := range c.Changes {
		if i == 0 || c.Changes[i-1].Verdict != compat.Safe { // safe changes share a section
			d.Sections = append(d.Sections, render.Section{})
		}
		last := &d.Sections[len(d.Sections)-1]
		last.Blocks = append(last.Blocks, changeLines(change))
	}
	totals := c.totals()
	for _, n := range c.Notes {
		totals = append(totals, render.Paragraph(n+"."))
	}
	d.Sections = append(d.Sections, render.Section{Blocks: totals})
	return d.WriteText(out, colour)
}

var (
	verdictStyles = map[compat.Verdict]render.Style{compat.Break: render.Strong, compat.Unknown: render.Caution, compat.Warning: render.Caution}
	roles         = map[compat.Direction]string{compat.OldToNew: "old writes, new reads", compat.NewToOld: "new writes, old reads"}
)

func changeLines(change compat.Change) render.Lines {
	lines := render.Lines{{Style: verdictStyles[change.Verdict], Text: fmt.Sprintf("%s: %s: %s", change.Verdict, change.Name, change.Summary)}}
	if change.Verdict == compat.Safe {
		return lines
	}
	if change.Source != "" {
		lines = append(lines, render.Line{Style: render.Faint, Prefix: "  at ", Text: change.Source, NoWrap: true})
	}
	for _, d := range compat.Directions {
		results := slices.DeleteFunc(slices.Clone(change.Results), func(r compat.Result) bool { return r.Direction != d })
		lines = append(lines, render.Line{Prefix: "  ", Text: roles[d] + ": " + verdicts(results), NoWrap: true})
		lines = append(lines, evidence(results)...)
	}
	if change.Advice != "" {
		lines = append(lines, render.Line{Style: render.Code, Prefix: "  ", Text: change.Advice, NoWrap: true})
	}
	return lines
}

// verdicts says what one direction does in each format.
func verdicts(results []compat.Result) string {
	var parts []string
	for _, v := range []compat.Verdict{compat.Break, compat.Unknown, compat.Warning, compat.Safe} {
		var formats []string
		for _, r := range results {
			if r.Verdict == v {
				formats = append(formats, r.Format.String())
			}
		}
		switch {
		case formats == nil:
		case v == compat.Break:
			parts = append(parts, "breaks "+strings.Join(formats, ", "))
		case v == compat.Safe && parts == nil:
			return v.String()
		default:
			parts = append(parts, v.String()+" in "+strings.Join(formats, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// evidence shows each message once, and under it how each format reads it.
func evidence(results []compat.Result) (lines render.Lines) {
	var last compat.Evidence
	labelled := func(label, line string) {
		lines = append(lines, render.Line{Prefix: fmt.Sprintf("    %-8s ", label), Text: line})
	}
	for _, assumed := range []bool{false, true} {
		for _, r := range results {
			for _, e := range r.Evidence {
				if assumed != (e.Assuming != "") {
					continue
				}
				if assumed && e.Assuming != last.Assuming {
					labelled("suppose", e.Assuming)
				}
				if e.Writes != "" && e.Writes != last.Writes {
					labelled("writes", text.Quote(e.Writes, evidenceColumns))
				}
				if e.Writes == "" && len(r.Evidence) == 1 && sameInAll(results) {
					if e != last {
						labelled("all", e.Note)
					}
				} else {
					labelled(r.Format.String(), roundTrip(r.Format, e, e.Writes != "" && e.Note == last.Note))
				}
				last = e
			}
		}
	}
	return lines
}

func sameInAll(results []compat.Result) bool {
	return len(results) > 1 && !slices.ContainsFunc(results, func(r compat.Result) bool { return !slices.Equal(r.Evidence, results[0].Evidence) })
}

// roundTrip shows the bytes of a message, and what is read from them.
func roundTrip(f model.Format, e compat.Evidence, noted bool) string {
	if e.Writes == "" {
		return e.Note
	}
	data := text.Quote(e.Data, evidenceColumns)
	if f != model.JSON {
		var octets []string
		for octet := range slices.Chunk([]byte(e.Data), 2) {
			octets = append(octets, string(octet))
		}
		if len(octets) > evidenceBytes {
			octets = append(octets[:evidenceBytes], "…")
		}
		data = cmp.Or(strings.Join(octets, " "), "no bytes")
	}
	line := data + " → " + text.Quote(e.Reads, evidenceColumns)
	if e.Error != "" {
		line = data + " → error: " + e.Error
	}
	if e.Note != "" && !noted {
		line += " (" + e.Note + ")"
	}
	return line
}

func (c Compat) totals() []render.Block {
	g := render.NewTable(render.Names, "format", roles[compat.OldToNew], roles[compat.NewToOld])
	var all, unbroken []string
	for _, f := range c.Formats {
		g.Add(f.String(), c.total(f, compat.OldToNew), c.total(f, compat.NewToOld))
		if all = append(all, f.String()); c.Count(f, compat.OldToNew, compat.Break)+c.Count(f, compat.NewToOld, compat.Break) == 0 {
			unbroken = append(unbroken, f.String())
		}
	}
	if !slices.ContainsFunc(c.Changes, func(change compat.Change) bool { return change.Verdict != compat.Safe }) {
		if c.Partial {
			return []render.Block{render.Lines{{Style: render.Caution, Text: "Nothing breaks in what was compared, in " + strings.Join(all, ", ") + "."}}}
		}
		return []render.Block{render.Lines{{Style: render.Good, Text: "Safe in both directions, in " + strings.Join(all, ", ") + "."}}}
	}
	if len(unbroken) > 0 && len(unbroken) < len(all) {
		return []render.Block{g, render.Paragraph("Nothing breaks with --format " + strings.Join(unbroken, ",") + ".")}
	}
	return []render.Block{g}
}

func (c Compat) total(f model.Format, d compat.Direction) string {
	var parts []string
	for _, v := range []compat.Verdict{compat.Break, compat.Unknown, compat.Warning} {
		if n := c.Count(f, d, v); n > 0 {
			parts = append(parts, text.Count(n, v.String()))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "safe")
}
