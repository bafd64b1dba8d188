package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

const (
	evidenceBytes   = 24  // that the text shows of a binary message
	evidenceColumns = 160 // and of a value
)

// Compat renders what a change of schema breaks.
type Compat struct{ *compat.Report }

// WriteJSON writes the report as one document.
func (c Compat) WriteJSON(out io.Writer) error {
	return writeJSON(out, struct {
		Version int `json:"version"`
		Breaks  int `json:"breaks"`
		*compat.Report
	}{jsonVersion, c.Breaking(), c.Report})
}

// WriteText writes the changes, the gravest first, and then what they come to.
func (c Compat) WriteText(out io.Writer, colour bool) error {
	p := &page{colour: colour}
	compared := plural(c.Messages, "message")
	if c.Enums > 0 {
		compared += " and " + plural(c.Enums, "enum")
	}
	p.line(plain, Escape(fmt.Sprintf("%s → %s: %s in %s", c.Old, c.New, plural(len(c.Changes), "change"), compared)))
	for i, change := range c.Changes {
		if i == 0 || c.Changes[i-1].Verdict != compat.Safe {
			p.blank()
		}
		p.change(change)
	}
	p.blank()
	c.writeTotals(p)
	for _, note := range c.Notes {
		p.say("%s.", note)
	}
	_, err := io.WriteString(out, p.String())
	return err
}

var (
	verdictStyles = map[compat.Verdict]style{compat.Break: bold, compat.Unknown: yellow, compat.Warning: yellow}
	roles         = map[compat.Direction]string{compat.OldToNew: "old writes, new reads", compat.NewToOld: "new writes, old reads"}
)

func (p *page) change(change compat.Change) {
	title := fmt.Sprintf("%s: %s: %s", change.Verdict, change.Name, change.Summary)
	if change.Verdict == compat.Safe {
		p.wrap(plain, "", "  ", title)
		return
	}
	p.wrap(verdictStyles[change.Verdict], "", "  ", title)
	if change.Source != "" {
		p.line(dim, "  at "+Escape(change.Source))
	}
	for _, d := range compat.Directions {
		results := slices.DeleteFunc(slices.Clone(change.Results), func(r compat.Result) bool { return r.Direction != d })
		p.line(plain, "  "+roles[d]+": "+verdicts(results))
		p.evidence(results)
	}
	if change.Advice != "" {
		p.line(cyan, "  "+Escape(change.Advice))
	}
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

// evidence writes each message once, and under it what each format makes of it.
func (p *page) evidence(results []compat.Result) {
	var last compat.Evidence
	labelled := func(label, text string) {
		p.wrap(plain, fmt.Sprintf("    %-8s ", label), strings.Repeat(" ", 13), text)
	}
	for _, supposed := range []bool{false, true} {
		for _, r := range results {
			for _, e := range r.Evidence {
				if supposed != (e.Supposing != "") {
					continue
				}
				if supposed && e.Supposing != last.Supposing {
					labelled("suppose", e.Supposing)
				}
				if e.Writes != "" && e.Writes != last.Writes {
					labelled("writes", clip(e.Writes, evidenceColumns))
				}
				labelled(r.Format.String(), passage(r.Format, e, e.Writes != "" && e.Note == last.Note))
				last = e
			}
		}
	}
}

// passage shows the bytes of a message, and what is read from them.
func passage(f model.Format, e compat.Evidence, noted bool) string {
	if e.Writes == "" {
		return e.Note
	}
	data := clip(e.Data, evidenceColumns)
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
	text := data + " → " + clip(e.Reads, evidenceColumns)
	if e.Error != "" {
		text = data + " → error: " + e.Error
	}
	if e.Note != "" && !noted {
		text += " (" + e.Note + ")"
	}
	return text
}

func (c Compat) writeTotals(p *page) {
	rows := []row{{dim, []string{"format", roles[compat.OldToNew], roles[compat.NewToOld]}}}
	var all, unbroken []string
	for _, f := range c.Formats {
		rows = append(rows, row{plain, []string{f.String(), c.total(f, compat.OldToNew), c.total(f, compat.NewToOld)}})
		if all = append(all, f.String()); c.Count(f, compat.OldToNew, compat.Break)+c.Count(f, compat.NewToOld, compat.Break) == 0 {
			unbroken = append(unbroken, f.String())
		}
	}
	if !slices.ContainsFunc(c.Changes, func(change compat.Change) bool { return change.Verdict != compat.Safe }) {
		p.line(green, "Safe in both directions, in "+strings.Join(all, ", ")+".")
		return
	}
	p.table("lll", rows)
	if len(unbroken) > 0 && len(unbroken) < len(all) {
		p.say("Nothing breaks with --format %s.", strings.Join(unbroken, ","))
	}
}

func (c Compat) total(f model.Format, d compat.Direction) string {
	var parts []string
	for _, v := range []compat.Verdict{compat.Break, compat.Unknown, compat.Warning} {
		if n := c.Count(f, d, v); n > 0 {
			parts = append(parts, plural(n, v.String()))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "safe")
}
