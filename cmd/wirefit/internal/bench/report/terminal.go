package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	widestBar       = 16
	narrowestColumn = 8 // to which text is wrapped
)

func (p *page) section(s section) {
	if len(s.Blocks) == 0 {
		return
	}
	p.blank()
	if first, ok := s.Blocks[0].(headline); ok {
		p.wrap(bold, "", "  ", s.Title+": "+string(first))
		s.Blocks = s.Blocks[1:]
	} else if s.Title != "" {
		p.wrap(bold, "", "", "── "+s.Title+" "+strings.Repeat("─", max(0, width-4-uniseg.StringWidth(s.Title))))
	}
	p.blocks(s.Blocks)
}

func (p *page) blocks(blocks []block) {
	for i, b := range blocks {
		switch b := b.(type) {
		case heading:
			if i > 0 {
				p.blank()
			}
			p.wrap(bold, "", "  ", string(b))
		case paragraph:
			p.wrap(plain, "", "", string(b))
		case note:
			p.wrap(dim, "", "", string(b))
		case warning:
			p.wrap(yellow, "", "  ", string(b))
		case list:
			p.list("", b)
		case choices:
			p.blank()
			for _, c := range b {
				p.choice(c)
			}
		case *grid:
			if i > 0 && blocks[i-1].kind() != "heading" {
				p.blank()
			}
			p.grid(b)
		}
	}
}

func (p *page) list(indent string, items list) {
	for _, item := range items {
		p.wrap(plain, indent+"- ", indent+"  ", item)
	}
}

func (p *page) choice(c choice) {
	const indent = "           "
	mark, look := "  ", bold
	if c.Picked {
		mark, look = "▶ ", bold+";"+green
	}
	p.wrap(look, mark, "    ", strings.TrimSuffix(c.Title+": "+c.Codec, ": "))
	var short []string
	for _, f := range c.Facts {
		short = append(short, fmt.Sprintf("%-7s%s", f.Name, f.Text))
	}
	if line := Escape("    " + strings.Join(short, "     ")); uniseg.StringWidth(line) <= width {
		p.line(plain, line)
	} else {
		for _, f := range c.Facts {
			p.wrap(plain, fmt.Sprintf("    %-7s", f.Name), indent, f.Text)
		}
	}
	p.list("    ", c.Conditions)
	// Code is not wrapped, so that it can be copied.
	prefix := "    Go     "
	for _, line := range c.Code.lines() {
		if line != "" {
			p.line(cyan, prefix+line)
			prefix = indent
		}
	}
}

// lines returns the source, escaped, with its tabs as spaces.
func (l listing) lines() []string {
	var lines []string
	for line := range strings.Lines(l.Source) {
		lines = append(lines, Escape(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	return lines
}

// grid fits a table to the page. It numbers the titles of marks, wraps the widest
// text, and gives bars the room that is left.
func (p *page) grid(g *grid) {
	head := row{style: bold}
	var align []byte
	var key []string
	for _, c := range g.Columns {
		if c.Type == marks {
			number := strconv.Itoa(len(key) + 1)
			key, c.Title = append(key, number+" "+c.Title), number
		}
		head.cells = append(head.cells, c.Title)
		if c.Type == numbers || c.Type == marks {
			align = append(align, 'r')
		} else {
			align = append(align, 'l')
		}
	}
	rows := append([]row{head}, g.Rows...)
	widths, spare := g.widths(rows)
	var lines []row
	for n, r := range rows {
		first := len(lines)
		for i, cell := range r.cells {
			if g.Columns[i].Type == bars && n > 0 && g.Bars[n-1] > 0 && spare > 0 {
				columns := min(spare, widestBar)
				cell, widths[i] = bar(g.Bars[n-1], columns), columns
			}
			for j, part := range fold(Escape(cell), widths[i], widths[i]) {
				if first+j == len(lines) {
					lines = append(lines, row{r.style, make([]string, len(r.cells))})
				}
				lines[first+j].cells[i] = part
			}
		}
	}
	p.table(string(align), lines)
	if len(key) > 0 {
		p.wrap(plain, "", "", strings.Join(key, "; ")+".")
	}
}

// widths returns the room for each column, and what remains of the page.
func (g *grid) widths(rows []row) (widths []int, spare int) {
	widths, spare = make([]int, len(g.Columns)), width+len(gutter)
	for i := range widths {
		for _, r := range rows {
			widths[i] = max(widths[i], min(width, uniseg.StringWidth(Escape(r.cells[i]))))
		}
		spare -= widths[i] + len(gutter)
	}
	for ; spare < 0; spare++ {
		flexible := slices.Clone(widths)
		for i, c := range g.Columns {
			if c.Type != words && c.Type != literals {
				flexible[i] = 0
			}
		}
		if slices.Max(flexible) <= narrowestColumn {
			break
		}
		widths[slices.Index(flexible, slices.Max(flexible))]--
	}
	return widths, spare
}
