package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Width is the number of columns that a report fits in a terminal.
const Width = 100

// WriteText writes the document for a terminal.
func (d Document) WriteText(w io.Writer, colour bool) error {
	t := terminal{colour: colour}
	t.wrap(Strong, "", "  ", d.Title)
	t.wrap(Faint, "", "", d.Subject)
	t.blocks(d.Remarks)
	for _, s := range slices.Concat(d.Sections, d.Folded) {
		t.section(s)
	}
	_, err := io.WriteString(w, t.String())
	return err
}

// A terminal is a document being written for one.
type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) section(s Section) {
	if len(s.Blocks) == 0 {
		return
	}
	t.blank()
	if first, ok := s.Blocks[0].(Headline); ok {
		t.wrap(Strong, "", "  ", s.Title+": "+string(first))
		s.Blocks = s.Blocks[1:]
	} else if s.Title != "" {
		t.wrap(Strong, "", "", "── "+s.Title+" "+strings.Repeat("─", max(0, Width-4-text.Width(s.Title))))
	}
	t.blocks(s.Blocks)
}

func (t *terminal) blocks(blocks []Block) {
	for i, b := range blocks {
		switch b := b.(type) {
		case Heading:
			if i > 0 {
				t.blank()
			}
			t.wrap(Strong, "", "  ", string(b))
		case Paragraph:
			t.wrap(Plain, "", "", string(b))
		case Note:
			t.wrap(Faint, "", "", string(b))
		case Warning:
			t.wrap(Caution, "", "  ", string(b))
		case List:
			t.list("", b)
		case Lines:
			t.lines(b)
		case Choices:
			t.blank()
			for _, c := range b {
				t.choice(c)
			}
		case *Table:
			if i > 0 && blocks[i-1].kind() != "heading" {
				t.blank()
			}
			t.table(b)
		}
	}
}

func (t *terminal) list(indent string, items List) {
	for _, item := range items {
		t.wrap(Plain, indent+"- ", indent+"  ", item)
	}
}

func (t *terminal) lines(lines Lines) {
	for _, l := range lines {
		if l.NoWrap {
			t.line(l.Style, l.Prefix+text.Escape(l.Text))
		} else {
			t.wrap(l.Style, l.Prefix, strings.Repeat(" ", max(2, text.Width(l.Prefix))), l.Text)
		}
	}
}

func (t *terminal) choice(c Choice) {
	const indent = "           "
	mark, style := "  ", Strong
	if c.Picked {
		mark, style = "▶ ", Strong+";"+Good
	}
	t.wrap(style, mark, "    ", strings.TrimSuffix(c.Title+": "+c.Codec, ": "))
	var short []string
	for _, f := range c.Facts {
		short = append(short, fmt.Sprintf("%-7s%s", f.Name, f.Text))
	}
	if line := text.Escape("    " + strings.Join(short, "     ")); text.Width(line) <= Width {
		t.line(Plain, line)
	} else {
		for _, f := range c.Facts {
			t.wrap(Plain, fmt.Sprintf("    %-7s", f.Name), indent, f.Text)
		}
	}
	t.list("    ", c.Conditions)
	// Code is not wrapped, so that it can be copied.
	prefix := "    Go     "
	for _, line := range c.Code.lines() {
		if line != "" {
			t.line(Code, prefix+line)
			prefix = indent
		}
	}
}

// blank writes an empty line, but not at the top or after another.
func (t *terminal) blank() {
	if t.Len() > 0 && !strings.HasSuffix(t.String(), "\n\n") {
		t.WriteByte('\n')
	}
}

// wrap writes a paragraph, escaped, with one prefix on its first line and another on
// the rest.
func (t *terminal) wrap(s Style, first, rest, paragraph string) {
	for _, line := range fold(strings.TrimRight(text.Escape(paragraph), " "), Width-text.Width(first), Width-len(rest)) {
		t.line(s, first+line)
		first = rest
	}
}

// line writes one line, which is already escaped.
func (t *terminal) line(s Style, line string) {
	if t.colour && s != Plain {
		line = "\x1b[" + string(s) + "m" + line + "\x1b[0m"
	}
	t.WriteString(line + "\n")
}

// fold breaks s into lines, at spaces where it can. The first line has its own
// number of columns.
func fold(s string, first, rest int) []string {
	var lines []string
	for columns := first; s != ""; columns = rest {
		line := text.Fit(s, columns)
		if line == "" {
			line, _, _, _ = uniseg.FirstGraphemeClusterInString(s, -1)
		}
		if space := strings.LastIndexByte(line, ' '); len(line) < len(s) && s[len(line)] != ' ' && space > 0 {
			line = line[:space]
		}
		lines, s = append(lines, line), strings.TrimLeft(s[len(line):], " ")
	}
	return lines
}
