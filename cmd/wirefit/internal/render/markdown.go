package render

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// markdownBar is the length of a full bar in a table.
const markdownBar = 8

// WriteMarkdown writes the document in GitHub's Markdown.
func (d Document) WriteMarkdown(w io.Writer) error {
	var m markdown
	m.paragraph("# " + markdownText(d.Title))
	m.blocks(append([]Block{Note(d.Subject)}, d.Remarks...))
	for _, s := range slices.Concat(d.Sections, d.Folded) {
		m.section(s)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

// markdown is a document being written in GitHub's Markdown.
type markdown struct{ strings.Builder }

func (m *markdown) paragraph(lines ...string) {
	if len(lines) == 0 {
		return
	}
	if m.Len() > 0 {
		m.WriteByte('\n')
	}
	m.WriteString(strings.Join(lines, "\n") + "\n")
}

func (m *markdown) section(s Section) {
	if len(s.Blocks) > 0 && s.Title != "" {
		m.paragraph("## " + markdownText(s.Title))
	}
	m.blocks(s.Blocks)
}

func (m *markdown) blocks(blocks []Block) {
	for _, b := range blocks {
		switch b := b.(type) {
		case Headline:
			m.paragraph("**" + markdownText(string(b)) + "**")
		case Heading:
			m.paragraph("### " + markdownText(string(b)))
		case Paragraph:
			m.paragraph(markdownText(string(b)))
		case Note:
			m.paragraph(markdownText(string(b)))
		case Warning:
			m.paragraph("> " + markdownText(string(b)))
		case List:
			m.paragraph(bullets(b)...)
		case Listing:
			m.listing(b)
		case Lines:
			m.listing(b.listing())
		case Choices:
			for _, c := range b {
				m.choice(c)
			}
		case *Table:
			m.table(b)
		}
	}
}

func bullets(items List) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+markdownText(item))
	}
	return lines
}

func (m *markdown) choice(c Choice) {
	title := "### " + markdownText(strings.TrimSuffix(c.Title+": "+c.Codec, ": "))
	if c.Picked {
		title += " — the pick"
	}
	m.paragraph(title)
	var facts []string
	for _, f := range c.Facts {
		facts = append(facts, "- **"+f.Name+":** "+markdownText(f.Text))
	}
	m.paragraph(append(facts, bullets(c.Conditions)...)...)
	m.listing(c.Code)
}

func (m *markdown) listing(l Listing) {
	if l.Source == "" {
		return
	}
	fence := "```"
	for strings.Contains(l.Source, fence) {
		fence += "`"
	}
	m.paragraph(fence+l.Language, strings.Join(l.lines(), "\n"), fence)
}

func (m *markdown) table(t *Table) {
	lines := make([]string, 2+len(t.Rows))
	for i, c := range t.Columns {
		rule := "---"
		switch c.Type {
		case Numbers:
			rule = "--:"
		case Marks:
			rule = ":-:"
		}
		lines[0] += "| " + markdownText(c.Title) + " "
		lines[1] += "| " + rule + " "
		for n, r := range t.Rows {
			cell := markdownText(r.Cells[i])
			switch {
			case c.Type == Bars && r.Bar > 0:
				cell = bar(r.Bar, markdownBar)
			case c.Type == Literals && cell != "" && !strings.ContainsAny(r.Cells[i], "`|"):
				cell = "`" + text.Escape(r.Cells[i]) + "`"
			case c.Type == Numbers:
				cell = strings.Join(strings.Fields(cell), " ")
			case r.Style == Good && cell != "" && c.Title == "codec":
				cell = "**" + cell + "**"
			}
			lines[2+n] += "| " + cell + " "
		}
	}
	m.paragraph(strings.Join(lines, "|\n") + "|")
}

// markup matches what would start emphasis, a link, a tag, an entity, a formula or
// a cell, and at the start of a line a list or a rule.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>&$|#@]|://|(?i:www)\\.|^[-+=]+( |$)|^[0-9]+[.)]( |$)")

// markdownText escapes s, so that it shows as it is within one line.
func markdownText(s string) string {
	return markup.ReplaceAllStringFunc(strings.TrimSpace(text.Escape(s)), func(match string) string {
		sign := strings.TrimLeft(match, "wW0123456789")
		return match[:len(match)-len(sign)] + `\` + sign
	})
}
