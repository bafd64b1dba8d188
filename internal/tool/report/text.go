// Package report renders results, for a terminal or as JSON. Text that may come
// from the user's data is escaped on its way out.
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
	colour bool
}

func (p *page) blank() {
	if !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteByte('\n')
	}
}

// say writes a paragraph, escaped and wrapped. Lines after the first are indented
// by two more spaces than it.
func (p *page) say(format string, args ...any) {
	text := Escape(fmt.Sprintf(format, args...))
	text = strings.TrimRight(text, " ")
	body := strings.TrimLeft(text, " ")
	indent := text[:len(text)-len(body)]
	for prefix := indent; body != ""; prefix = indent + "  " {
		line := fit(body, width-len(prefix))
		if space := strings.LastIndexByte(line, ' '); len(line) < len(body) && body[len(line)] != ' ' && space > 0 {
			line = line[:space]
		}
		p.WriteString(prefix + line + "\n")
		body = strings.TrimLeft(body[len(line):], " ")
	}
}

// fit returns as much of text as fills the given number of columns.
func fit(text string, columns int) string {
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
	green  style = "32"
	yellow style = "33"
)

// A row is a line of a table. Its cells hold no text of the user's. A row with
// fewer cells than the first lets its last cell run on.
type row struct {
	style style
	cells []string
}

// table writes rows in columns, each aligned as its letter in align says: l or r.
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
		line := strings.TrimRight(strings.Join(cells, "  "), " ")
		if p.colour && r.style != plain {
			line = "\x1b[" + string(r.style) + "m" + line + "\x1b[0m"
		}
		p.WriteString(line + "\n")
	}
}
