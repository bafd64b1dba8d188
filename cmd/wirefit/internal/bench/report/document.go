package report

import "slices"

// A section is part of a report, as data that terminal.go, markdown.go and html.go
// each render. Its text is raw, and they escape it. Fields are exported for the
// HTML template. A section without blocks is left out.
type section struct {
	Title  string
	Blocks []block
}

// A block is one of the types below.
type block interface{ kind() string }

type (
	headline  string // the one line to read, if no other
	heading   string // within a section
	paragraph string
	note      string // small print
	warning   string
	list      []string
	choices   []choice
)

// A listing is source code.
type listing struct{ Language, Source string }

// A choice is one of the verdict's options.
type choice struct {
	Title, Codec string
	Picked       bool
	Figures      []fact // for the eye; Facts say the same in words
	Facts        []fact
	Conditions   list
	Code         listing
}

type fact struct{ Name, Text string }

// A grid is a table.
type grid struct {
	Columns []column
	// Rows all have one cell for each column.
	Rows []row
	// Bars, if any, has for each row a fraction to draw in the column of type bars.
	Bars []float64
}

type column struct {
	Title string
	Type  columnType
}

// A columnType decides alignment and typeface. It is also a class in the CSS.
type columnType string

const (
	names    columnType = "name"    // short, and kept on one line
	words    columnType = "words"   // may be wrapped
	literals columnType = "literal" // paths and values
	numbers  columnType = "number"
	bars     columnType = "bar"
	marks    columnType = "mark" // one character, beneath a long title
)

func (headline) kind() string  { return "headline" }
func (heading) kind() string   { return "heading" }
func (paragraph) kind() string { return "paragraph" }
func (note) kind() string      { return "note" }
func (warning) kind() string   { return "warning" }
func (list) kind() string      { return "list" }
func (choices) kind() string   { return "choices" }
func (listing) kind() string   { return "listing" }
func (*grid) kind() string     { return "grid" }

// with adds columns of one type.
func (g *grid) with(t columnType, titles ...string) *grid {
	for _, title := range titles {
		g.Columns = append(g.Columns, column{title, t})
	}
	return g
}

func (g *grid) add(cells ...string) { g.Rows = append(g.Rows, row{cells: cells}) }

// between returns the grid between its introduction and its small print, or nothing
// if it has no rows.
func (g *grid) between(before block, after ...block) []block {
	if len(g.Rows) == 0 {
		return nil
	}
	return slices.DeleteFunc(append([]block{before, g}, after...), func(b block) bool { return b == nil })
}

// A grouping gathers the subjects of which the same is said, in the order in which
// it was first said.
type grouping[K comparable] []group[K]

type group[K comparable] struct {
	said     K
	subjects []string
}

func (g *grouping[K]) add(subject string, said K) {
	i := slices.IndexFunc(*g, func(other group[K]) bool { return other.said == said })
	if i < 0 {
		i, *g = len(*g), append(*g, group[K]{said: said})
	}
	(*g)[i].subjects = append((*g)[i].subjects, subject)
}
