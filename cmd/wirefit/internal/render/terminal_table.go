package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

const (
	gutter          = "  " // between the columns of a table
	widestBar       = 16
	narrowestColumn = 8 // to which text is wrapped
)

// table fits a table to the terminal. It numbers the titles of marks, wraps the widest
// text, and gives bars the space that is left.
func (t *terminal) table(table *Table) {
	rows := table.Rows
	header, key := table.header()
	if table.HasHeader() {
		rows = append([]Row{header}, rows...)
	}
	widths, spare := table.widths(rows)
	var lines []Row
	for _, r := range rows {
		first := len(lines)
		for i, cell := range r.Cells {
			if table.Columns[i].Type == Bars && r.Bar > 0 && spare > 0 {
				widths[i] = min(spare, widestBar)
				cell = bar(r.Bar, widths[i])
			}
			for j, part := range fold(text.Escape(cell), widths[i], widths[i]) {
				if first+j == len(lines) {
					lines = append(lines, Row{Style: r.Style, Cells: make([]string, len(r.Cells))})
				}
				lines[first+j].Cells[i] = part
			}
		}
	}
	t.align(table.Columns, lines)
	if len(key) > 0 {
		t.wrap(Plain, "", "", strings.Join(key, "; ")+".")
	}
}

// header has a number in place of each title of marks, and the key to those numbers.
func (t *Table) header() (header Row, key []string) {
	header.Style = Strong
	for _, c := range t.Columns {
		if c.Type == Marks {
			number := strconv.Itoa(len(key) + 1)
			key, c.Title = append(key, number+" "+c.Title), number
		}
		header.Cells = append(header.Cells, c.Title)
	}
	return header, key
}

// widths returns the width to which each column is wrapped, and what remains of the line.
func (t *Table) widths(rows []Row) (widths []int, spare int) {
	widths, spare = make([]int, len(t.Columns)), Width+len(gutter)
	for i, c := range t.Columns {
		for _, r := range rows {
			widths[i] = max(widths[i], text.Width(text.Escape(r.Cells[i])))
		}
		if c.Type.wraps() {
			widths[i] = min(widths[i], Width)
		}
		spare -= widths[i] + len(gutter)
	}
	for ; spare < 0; spare++ {
		flexible := slices.Clone(widths)
		for i, c := range t.Columns {
			if !c.Type.wraps() {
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

func (t ColumnType) wraps() bool { return t == Words || t == Literals }

// align writes lines of cells, which are already escaped, in columns.
func (t *terminal) align(columns []Column, lines []Row) {
	widths := make([]int, len(columns))
	for _, line := range lines {
		for i, cell := range line.Cells {
			widths[i] = max(widths[i], text.Width(cell))
		}
	}
	for _, line := range lines {
		for i, cell := range line.Cells {
			padding := strings.Repeat(" ", widths[i]-text.Width(cell))
			if line.Cells[i] = cell + padding; columns[i].Type == Numbers || columns[i].Type == Marks {
				line.Cells[i] = padding + cell
			}
		}
		t.line(line.Style, strings.TrimRight(strings.Join(line.Cells, gutter), " "))
	}
}
