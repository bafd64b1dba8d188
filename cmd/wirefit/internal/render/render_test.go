package render

import (
	"errors"
	"strings"
	"testing"
)

func TestMarkdownText(t *testing.T) {
	for text, want := range map[string]string{
		"a|b `c` $.d[] <e>":  "a\\|b \\`c\\` \\$.d\\[\\] \\<e\\>",
		"- item":             `\- item`,
		"---":                `\---`,
		"12. item":           `12\. item`,
		"1.5 µs, -3":         "1.5 µs, -3",
		"    # title\n名字":    `\# title\\n名字`,
		"https://a, www.b.c": `https\://a, www\.b.c`,
	} {
		if got := markdownText(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestProgress(t *testing.T) {
	for columns, want := range map[int]string{
		0:  "wirefit: a\\x1b\n",
		30: "\r[██████████          ] buildi\x1b[K\r\x1b[Kwirefit: a\\x1b\n",
	} {
		var out strings.Builder
		p := NewProgress(&out, columns)
		p.Progress("building", 1, 2)
		p.Notice("a\x1b")
		p.Clear()
		if out.String() != want {
			t.Errorf("%d columns: %q, want %q", columns, &out, want)
		}
	}
}

func TestEveryBlockInEveryForm(t *testing.T) {
	table := NewTable(Names, "", "").With(Bars, "")
	table.Rows = []Row{{Cells: []string{"key", "<b>", ""}, Bar: 0.5}}
	d := Document{Title: "Title", Sections: []Section{
		NewSection("Empty"),
		{Blocks: []Block{table, Lines{{Prefix: "  at ", Text: strings.Repeat("word ", 20)}, {Text: strings.Repeat("x", 120) + "\x1b", NoWrap: true}}}},
	}}
	var terminal, markdown, page strings.Builder
	if err := errors.Join(d.WriteText(&terminal, false), d.WriteMarkdown(&markdown), d.WriteHTML(&page)); err != nil {
		t.Fatal(err)
	}
	want := "Title\n\nkey  <b>  ████████\n  at" + strings.Repeat(" word", 19) + "\n     word\n" + strings.Repeat("x", 120) + "\\x1b\n"
	if terminal.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &terminal, want)
	}
	for _, out := range []string{markdown.String(), page.String()} {
		if !strings.Contains(out, "  at word") || strings.Contains(out, "Empty") || strings.Contains(out, "<b>") || strings.Contains(out, "\x1b") {
			t.Errorf("got\n%s", out)
		}
	}
}
