package render

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"

	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"
)

// for the page

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle template.CSS
)

// rowClasses are in page.css.
var rowClasses = map[Style]string{Good: "picked", Caution: "changed", Faint: "mode"}

// pageTemplate has a template for each kind of block, under the kind's name.
var pageTemplate = sync.OnceValue(func() *template.Template {
	t := template.New("page")
	return template.Must(t.Funcs(template.FuncMap{
		"style":   func() template.CSS { return pageStyle },
		"text":    func(v any) string { return text.Escape(fmt.Sprint(v)) },
		"source":  func(l Listing) string { return strings.Join(l.lines(), "\n") },
		"listing": Lines.listing,
		"percent": func(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) },
		"class":   func(r Row) string { return rowClasses[r.Style] },
		"render": func(b Block) (template.HTML, error) {
			var out strings.Builder
			err := t.ExecuteTemplate(&out, b.kind(), b)
			return template.HTML(out.String()), err
		},
	}).Parse(pageSource))
})

// WriteHTML writes the document with its charts, as one page that loads nothing and has
// no script.
func (d Document) WriteHTML(w io.Writer) error { return pageTemplate().Execute(w, d) }
