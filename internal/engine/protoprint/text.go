package protoprint

import (
	"fmt"
	"strings"
	"unicode"
)

// A writer writes indented lines.
type writer struct {
	strings.Builder
	depth int
}

func (w *writer) line(text string) {
	if text != "" {
		w.WriteString(strings.Repeat("  ", w.depth) + text)
	}
	w.WriteByte('\n')
}

// paragraph writes an empty line and then the lines, if there are any.
func (w *writer) paragraph(lines ...string) {
	if len(lines) > 0 {
		w.line("")
	}
	for _, line := range lines {
		w.line(line)
	}
}

func (w *writer) block(head string, body func()) {
	w.line(head + " {")
	w.depth++
	body()
	w.depth--
	w.line("}")
}

func (w *writer) comment(text string) {
	for _, line := range CommentLines(text) {
		w.line(line)
	}
}

// CommentLines returns text as the lines of a comment, which is valid in Go too. A character
// that could end the comment or control a terminal becomes a space.
func CommentLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace("// "+strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return ' '
			}
			return r
		}, line)))
	}
	return lines
}

// TrailingComment returns text as a comment for the end of a line, or "" if it is empty.
func TrailingComment(text string) string {
	if text == "" {
		return ""
	}
	return " " + CommentLines(strings.Join(strings.Fields(text), " ") + "\n")[0]
}

// Quote returns text as a Protobuf string literal.
func Quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return `"` + out.String() + `"`
}
