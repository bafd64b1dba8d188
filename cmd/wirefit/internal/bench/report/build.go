package report

import (
	"cmp"
	"io"
)

// A Build is the report of wirefit version. Its names are those of a study's setting.
type Build struct {
	Wirefit    string `json:"wirefit"`
	Commit     string `json:"commit,omitempty"`
	Go         string `json:"go"`
	Platform   string `json:"platform"`
	VectorPath string `json:"vector_path"`
}

// WriteJSON writes the report as one JSON document.
func (b Build) WriteJSON(out io.Writer) error { return writeJSON(out, b) }

// WriteText writes the report for a terminal.
func (b Build) WriteText(out io.Writer, _ bool) error {
	var p page
	p.table("ll", []row{
		{cells: []string{"wirefit", b.Wirefit}},
		{cells: []string{"commit", cmp.Or(b.Commit, "unknown")}},
		{cells: []string{"built with", b.Go}},
		{cells: []string{"platform", b.Platform}},
		{cells: []string{"vector path", b.VectorPath}},
	})
	_, err := io.WriteString(out, p.String())
	return err
}
