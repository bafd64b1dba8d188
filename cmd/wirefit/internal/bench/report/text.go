// Package report renders results: for a terminal, and as JSON, HTML, Markdown, CSV
// and benchstat's input. Text that may come from the user's data is escaped on its
// way out.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// width is the number of columns that every report fits.
const width = 100

// gutter parts the columns of a table.
const gutter = "  "

// Escape spells out whatever a terminal would obey or hide: control codes, line
// breaks, direction marks and bytes that are not UTF-8.
func Escape(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}

// A page is a report being written.
type page struct {
	strings.Builder
	colour      bool
	uncollected bool // the times leave collection out
}

func (p *page) blank() {
	if !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteByte('\n')
	}
}

// say writes a paragraph, escaped and wrapped. Lines after the first are indented
// by two more spaces than it.
func (p *page) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	body := strings.TrimLeft(text, " ")
	indent := text[:len(text)-len(body)]
	p.wrap(plain, indent, indent+"  ", body)
}

// wrap writes a paragraph, escaped, with one prefix on its first line and another on
// the rest.
func (p *page) wrap(s style, first, rest, text string) {
	text = strings.TrimRight(Escape(text), " ")
	for _, line := range fold(text, width-uniseg.StringWidth(first), width-len(rest)) {
		p.line(s, first+line)
		first = rest
	}
}

// line writes one line, which is already escaped.
func (p *page) line(s style, text string) {
	if p.colour && s != plain {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.WriteString(text + "\n")
}

// fold breaks text into lines, at spaces where it can. The first line has its own
// number of columns.
func fold(text string, first, rest int) []string {
	var lines []string
	for columns := first; text != ""; columns = rest {
		line := Fit(text, columns)
		if line == "" {
			line, _, _, _ = uniseg.FirstGraphemeClusterInString(text, -1)
		}
		if space := strings.LastIndexByte(line, ' '); len(line) < len(text) && text[len(line)] != ' ' && space > 0 {
			line = line[:space]
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}

// clip is Fit with a mark where it cut.
func clip(text string, columns int) string {
	if text = Escape(text); Fit(text, columns) == text {
		return text
	}
	return Fit(text, columns-1) + "…"
}

// Fit returns as much of text as fills the given number of columns.
func Fit(text string, columns int) string {
	for g := uniseg.NewGraphemes(text); g.Next(); {
		if columns -= g.Width(); columns < 0 {
			start, _ := g.Positions()
			return text[:start]
		}
	}
	return text
}

// A style is the parameter of an ANSI colour code.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// A row is a line of a table.
type row struct {
	style style
	cells []string
}

// table writes rows in columns, each aligned as its letter in align says: l or r.
// It escapes nothing. A row with fewer cells than that lets its last cell run on.
func (p *page) table(align string, rows []row) {
	widths := make([]int, len(align))
	for _, r := range rows {
		for i, cell := range r.cells {
			if len(r.cells) == len(align) || i < len(r.cells)-1 {
				widths[i] = max(widths[i], uniseg.StringWidth(cell))
			}
		}
	}
	for _, r := range rows {
		cells := make([]string, len(r.cells))
		for i, cell := range r.cells {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if cells[i] = cell + padding; align[i] == 'r' {
				cells[i] = padding + cell
			}
		}
		p.line(r.style, strings.TrimRight(strings.Join(cells, gutter), " "))
	}
}
