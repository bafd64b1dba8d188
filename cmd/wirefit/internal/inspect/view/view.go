// Package view shows what package inspect reads: as a tree or as a table of sizes, for
// people or as JSON. Nothing that a terminal would obey gets through.
package view

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A View writes the nodes of one input as they come.
type View interface {
	tree.Visitor
	// Flush writes what is held back. It may be called between records.
	Flush() error
	// Finish ends the output, and returns the first error in writing any of it.
	Finish(Summary) error
}

// A Style chooses a view.
type Style struct {
	JSON, Sizes bool
	Full        bool // cut and fold nothing
	Colour      bool
}

// Options describe a view and its input.
type Options struct {
	Style
	Input string
	records.Guess
	Guessed  bool
	Message  string   // the schema's, if any
	ByHeader bool     // each record's header names its type, in place of Message
	Notes    []string // sentences on how the input was read
}

// Note adds a sentence to Notes.
func (o *Options) Note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// New starts a view.
func New(w io.Writer, o Options) View {
	p := page{Writer: bufio.NewWriterSize(w, 64<<10), Options: o}
	if o.JSON {
		p.startJSON()
	} else {
		p.heading()
	}
	switch {
	case o.Sizes:
		return &sizesView{page: p}
	case o.JSON:
		return newJSONTree(p)
	}
	return newTextTree(p)
}

// A page is the output of any view. Its Writer keeps the first error.
type page struct {
	*bufio.Writer
	Options
}

func (p page) put(texts ...string) {
	for _, text := range texts {
		_, _ = p.WriteString(text) // Flush tells
	}
}

func (p page) line(format string, args ...any) {
	p.put(text.Escape(fmt.Sprintf(format, args...)), "\n")
}

// The parameters of ANSI colour codes.
const (
	dim    = "2"
	red    = "31"
	yellow = "33"
)

func (p page) paint(style, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p page) heading() {
	about := fmt.Sprint(p.Reading)
	if p.Guessed {
		about += " (guessed)"
	}
	if p.Message != "" && !p.ByHeader {
		about += ", as " + p.Message
	}
	p.line("%s: %s", p.Input, about)
	for _, note := range p.Notes {
		p.line("%s", note)
	}
	if p.Suspicion != "" {
		p.line("Warning: %s.", p.Suspicion)
	}
	if p.Doubtful {
		p.line("No reading fits well: this may be another format, or have a header before it.")
	}
	for _, r := range p.Alternatives {
		p.line("Ambiguous: it also reads as %v (--from %s --framing %s).", r, r.Format, r.Framing)
	}
	p.put("\n")
}

func (p page) count(s Summary) string { return text.Count(s.Records, p.Framing.Unit()) }

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }
