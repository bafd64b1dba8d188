package report

import (
	"regexp"
	"strings"
)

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

func (m *markdown) section(s section) {
	if len(s.Blocks) > 0 {
		m.paragraph("## " + markdownText(s.Title))
		m.blocks(s.Blocks)
	}
}

func (m *markdown) blocks(blocks []block) {
	for _, b := range blocks {
		switch b := b.(type) {
		case headline:
			m.paragraph("**" + markdownText(string(b)) + "**")
		case heading:
			m.paragraph("### " + markdownText(string(b)))
		case paragraph:
			m.paragraph(markdownText(string(b)))
		case note:
			m.paragraph(markdownText(string(b)))
		case warning:
			m.paragraph("> " + markdownText(string(b)))
		case list:
			m.paragraph(bullets(b)...)
		case listing:
			m.listing(b)
		case choices:
			for _, c := range b {
				m.choice(c)
			}
		case *grid:
			m.grid(b)
		}
	}
}

func bullets(items list) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+markdownText(item))
	}
	return lines
}

func (m *markdown) choice(c choice) {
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

func (m *markdown) listing(l listing) {
	if l.Source == "" {
		return
	}
	fence := "```"
	for strings.Contains(l.Source, fence) {
		fence += "`"
	}
	m.paragraph(fence+l.Language, strings.Join(l.lines(), "\n"), fence)
}

func (m *markdown) grid(g *grid) {
	lines := make([]string, 2+len(g.Rows))
	for i, c := range g.Columns {
		rule := "---"
		switch c.Type {
		case numbers:
			rule = "--:"
		case marks:
			rule = ":-:"
		}
		lines[0] += "| " + markdownText(c.Title) + " "
		lines[1] += "| " + rule + " "
		for n, r := range g.Rows {
			cell := markdownText(r.cells[i])
			switch {
			case c.Type == bars && g.Bars[n] > 0:
				cell = bar(g.Bars[n], barColumns)
			case c.Type == literals && cell != "" && !strings.ContainsAny(r.cells[i], "`|"):
				cell = "`" + Escape(r.cells[i]) + "`"
			case c.Type == numbers:
				cell = strings.Join(strings.Fields(cell), " ")
			case r.style == green && cell != "" && c.Title == "codec":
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

// markdownText escapes text, so that it shows as it is within one line.
func markdownText(text string) string {
	return markup.ReplaceAllStringFunc(strings.TrimSpace(Escape(text)), func(match string) string {
		sign := strings.TrimLeft(match, "wW0123456789")
		return match[:len(match)-len(sign)] + `\` + sign
	})
}
