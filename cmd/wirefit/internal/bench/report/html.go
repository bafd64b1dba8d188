package report

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle template.CSS
)

// pageTemplate has a template for each kind of block, under the kind's name.
var pageTemplate = sync.OnceValue(func() *template.Template {
	t := template.New("page")
	return template.Must(t.Funcs(template.FuncMap{
		"text":    func(text any) string { return Escape(fmt.Sprint(text)) },
		"source":  func(l listing) string { return strings.Join(l.lines(), "\n") },
		"percent": func(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) },
		"cells":   func(r row) []string { return r.cells },
		"look":    func(r row) string { return map[style]string{green: "picked", yellow: "changed", dim: "mode"}[r.style] },
		"render": func(b block) (template.HTML, error) {
			var out strings.Builder
			err := t.ExecuteTemplate(&out, b.kind(), b)
			return template.HTML(out.String()), err
		},
	}).Parse(pageSource))
})

// An htmlPage is what the template is given.
type htmlPage struct {
	Title, Subject, Machine string
	Style                   template.CSS
	Remarks                 []block
	Open, Folded            []section
}

// WriteHTML writes the full report with charts, as one page that loads nothing and
// has no script.
func (s Study) WriteHTML(w io.Writer) error {
	s.Full = true
	return pageTemplate().Execute(w, htmlPage{
		s.title(), s.subject(), s.machine(), pageStyle, s.remarks(),
		slices.Concat([]section{s.verdict()}, s.charts(), []section{s.results(), s.changes(), s.edges()}),
		slices.Concat([]section{s.reckoning(), s.behaviour()}, s.details(), []section{s.schemas(), s.setting()}),
	})
}
