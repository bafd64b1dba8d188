package render

import (
	"slices"
	"strings"
)

// A Table has a header, unless no column has a title.
type Table struct {
	Columns []Column
	Rows    []Row
}

// A Column is the title and the type of a column.
type Column struct {
	Title string
	Type  ColumnType
}

// A ColumnType decides alignment and typeface. It is also a class in page.css.
type ColumnType string

// The types of column.
const (
	Names    ColumnType = "name"    // short, and kept on one line
	Words    ColumnType = "words"   // may be wrapped
	Literals ColumnType = "literal" // paths and values
	Numbers  ColumnType = "number"
	Bars     ColumnType = "bar"  // draws [Row.Bar]; its cells are empty
	Marks    ColumnType = "mark" // one character, below a long title
)

// A Row has one cell for each column.
type Row struct {
	Style Style
	Cells []string
	Bar   float64 // from 0 to 1
}

func (*Table) kind() string { return "table" }

// NewTable starts a Table with columns of one type.
func NewTable(t ColumnType, titles ...string) *Table { return new(Table).With(t, titles...) }

// With adds columns of one type, and returns t.
func (t *Table) With(typ ColumnType, titles ...string) *Table {
	for _, title := range titles {
		t.Columns = append(t.Columns, Column{title, typ})
	}
	return t
}

// Add adds a plain row.
func (t *Table) Add(cells ...string) { t.AddStyled(Plain, cells...) }

// AddStyled adds a row.
func (t *Table) AddStyled(style Style, cells ...string) {
	t.Rows = append(t.Rows, Row{Style: style, Cells: cells})
}

// Between returns the table between its introduction and its small print, or nothing
// if it has no rows. Nil blocks are left out.
func (t *Table) Between(before Block, after ...Block) []Block {
	if len(t.Rows) == 0 {
		return nil
	}
	return slices.DeleteFunc(append([]Block{before, t}, after...), func(b Block) bool { return b == nil })
}

// HasHeader reports whether any column has a title.
func (t *Table) HasHeader() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Title != "" })
}

// bar draws a fraction of the given number of columns, to an eighth of one.
func bar(fraction float64, columns int) string {
	eighths := max(1, int(fraction*float64(8*columns)+0.5))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
