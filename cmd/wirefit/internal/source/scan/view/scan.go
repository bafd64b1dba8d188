// Package view is the report of wirefit scan.
package view

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/scan"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Scan is the report of wirefit scan.
type Scan struct{ *scan.Report }

// WriteJSON writes the report as one JSON document.
func (s Scan) WriteJSON(out io.Writer) error {
	return render.WriteJSON(out, struct {
		Version int `json:"version"`
		*scan.Report
	}{render.JSONVersion, s.Report})
}

// WriteText writes the report for a terminal.
func (s Scan) WriteText(out io.Writer, colour bool) error {
	var errors render.Lines
	for _, err := range s.Errors {
		errors = append(errors, render.Line{Text: err, NoWrap: true})
	}
	sections := []render.Section{{Blocks: s.calls()}, {Title: "Types", Blocks: s.types()}}
	if len(errors) > 0 {
		sections = append(sections, render.NewSection("Errors", render.Warning("Calls may be missing, since these packages have errors:"), errors))
	}
	return render.Document{Sections: append(sections, render.Section{Title: "Next", Blocks: s.next()})}.WriteText(out, colour)
}

// calls has two lines for each call, so that neither a path nor a type is folded.
func (s Scan) calls() []render.Block {
	if len(s.Calls) == 0 {
		return []render.Block{render.Paragraph("No call of a codec in " + text.Count(s.Packages, "package") + ".")}
	}
	var lines render.Lines
	unknown := 0
	for _, c := range s.Calls {
		prefix, indent := "", "    "
		if s.Profile != nil {
			prefix, indent = fmt.Sprintf("%6s  ", text.Known(c.CPU, percent)), strings.Repeat(" ", 12)
		}
		what := slices.Clone(c.Types)
		for _, why := range c.Unknown {
			what = append(what, "an unknown type ("+why+")")
		}
		if len(what) == 0 {
			what = []string{"without a type"}
		}
		how := c.Codec + ": " + strings.Join(c.Through, " > ")
		if c.CodecCall != "" {
			how += " at " + c.CodecCall
		}
		if c.ByContentType {
			how += ", if the request is JSON"
		}
		style := render.Plain
		if len(c.Unknown) > 0 {
			style = render.Caution
			unknown++
		}
		lines = append(lines,
			render.Line{Style: style, Prefix: prefix, Text: fmt.Sprintf("%s:%d  %ss %s", c.File, c.Line, c.Operation, strings.Join(what, ", ")), NoWrap: true},
			render.Line{Style: render.Faint, Prefix: indent, Text: how, NoWrap: true})
	}
	summary := text.Count(len(s.Calls), "call") + " in " + text.Count(s.Packages, "package") + "."
	if unknown > 0 {
		summary += " The type of " + text.Thousands(unknown) + " is known only at run time, where wirefit capture finds it."
	}
	switch p := s.Profile; {
	case p == nil:
	case p.Listed == 0:
		summary += " None of them is in the profile: it may be of another program."
	default:
		summary += " They take " + percent(p.Listed) + " of the profile's CPU."
	}
	if s.Profile != nil && s.Profile.Elsewhere > 0 {
		summary += " Codecs that other code calls take " + percent(s.Profile.Elsewhere) + "."
	}
	return []render.Block{lines, render.Paragraph(summary)}
}

func (s Scan) types() []render.Block {
	const limit = 10
	table := render.NewTable(render.Names, "--type", "codec").With(render.Numbers, "calls")
	if s.Profile != nil {
		table.With(render.Numbers, "CPU")
	}
	for _, t := range s.Types[:min(limit, len(s.Types))] {
		cells := []string{t.Type, t.Codec, text.Thousands(t.Calls), text.Known(t.CPU, percent)}
		table.Add(cells[:len(table.Columns)]...)
	}
	var notes []render.Block
	if len(s.Types) > limit {
		notes = append(notes, render.Note(fmt.Sprintf("And %d more, which --json lists.", len(s.Types)-limit)))
	}
	if s.Profile == nil {
		notes = append(notes, render.Note("The order is a guess, from calls and fields. --profile ranks by CPU."))
	}
	return table.Between(nil, notes...)
}

func (s Scan) next() []render.Block {
	const capture = "wirefit capture -o samples -- go test ./..."
	command := func(line string) render.Line {
		return render.Line{Style: render.Code, Prefix: "  ", Text: line, NoWrap: true}
	}
	switch {
	case len(s.Calls) == 0:
		return nil
	case s.Next == nil:
		return []render.Block{render.Lines{
			{Text: "None of these types is a struct that --type can name. Record messages, and measure those:"},
			command(capture), command("wirefit bench samples"),
		}}
	}
	return []render.Block{render.Lines{
		{Text: "To record real messages for bench:"}, command(capture),
		{Text: "To measure the first type now, on generated values:"}, command("wirefit " + text.ShellWords(s.Next...)),
	}}
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }
