// Package render writes a report for a terminal, as Markdown or as an HTML page with
// charts. A command's view describes the report once, as a [Document]. All text in a
// Document is raw: it may come from the user's data, and is escaped on its way out.
package render

import (
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Document is a report.
type Document struct {
	Title   string
	Subject string  // small print below the title
	Remarks []Block // what to know before reading on
	// Sections and then Folded are written in order. An HTML page shows only the
	// titles of Folded until the reader opens them.
	Sections, Folded []Section
	Footer           string // only on an HTML page
}

// A Section is a part of a Document. One without blocks is left out, and one without
// a title only follows a blank line.
type Section struct {
	Title  string
	Blocks []Block
}

// NewSection returns a Section.
func NewSection(title string, blocks ...Block) Section { return Section{title, blocks} }

// A Block is one of this package's types of text, table or chart. Only an HTML page
// draws charts.
type Block interface {
	// kind names the block's template in page.html.
	kind() string
}

type (
	// A Headline is the one line of a section to read, if no other.
	Headline string
	// A Heading divides a section.
	Heading string
	// A Paragraph is ordinary text.
	Paragraph string
	// A Note is small print.
	Note string
	// A Warning is a paragraph that stands out.
	Warning string
	// A List has a bullet for each item.
	List []string
	// Lines are set one below the other, as in a log.
	Lines []Line
	// Choices are alternatives, set side by side where there is space.
	Choices []Choice
)

// A Line is text after a prefix. Long text is wrapped, and goes on below its own start,
// or indented if there is no prefix.
type Line struct {
	Style        Style
	Prefix, Text string
	NoWrap       bool // for what users copy, such as a path
}

// A Listing is source code.
type Listing struct{ Language, Source string }

// A Choice is one alternative.
type Choice struct {
	Title, Codec string
	Picked       bool
	Figures      []Fact // set large on an HTML page; Facts say the same in words
	Facts        []Fact
	Conditions   List
	Code         Listing
}

// A Fact is a name and its value.
type Fact struct{ Name, Text string }

// A Style is the emphasis of a line or a row. Its value is the parameter of an ANSI code.
type Style string

// The styles.
const (
	Plain   Style = ""
	Strong  Style = "1"
	Faint   Style = "2"
	Good    Style = "32"
	Caution Style = "33"
	Code    Style = "36"
)

func (Headline) kind() string  { return "headline" }
func (Heading) kind() string   { return "heading" }
func (Paragraph) kind() string { return "paragraph" }
func (Note) kind() string      { return "note" }
func (Warning) kind() string   { return "warning" }
func (List) kind() string      { return "list" }
func (Lines) kind() string     { return "lines" }
func (Choices) kind() string   { return "choices" }
func (Listing) kind() string   { return "listing" }

// listing is how Markdown and HTML show the lines.
func (lines Lines) listing() (l Listing) {
	for _, line := range lines {
		l.Source += line.Prefix + text.Escape(line.Text) + "\n"
	}
	return l
}

// lines returns the source, escaped, with its tabs as spaces.
func (l Listing) lines() []string {
	var lines []string
	for line := range strings.Lines(l.Source) {
		lines = append(lines, text.Escape(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	return lines
}
