package release

import (
	"cmp"
	"io"
	"runtime"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A Build is the report of wirefit version. Its keys are those of a saved result's setting.
type Build struct {
	Wirefit    string `json:"wirefit"`
	Commit     string `json:"commit,omitempty"`
	Go         string `json:"go"`
	Platform   string `json:"platform"`
	VectorPath string `json:"vector_path"`
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	return Build{Version(), Commit(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, simd.Path()}
}

// WriteJSON writes the report as one JSON document.
func (b Build) WriteJSON(out io.Writer) error { return render.WriteJSON(out, b) }

// WriteText writes the report for a terminal.
func (b Build) WriteText(out io.Writer, _ bool) error {
	facts := render.NewTable(render.Names, "", "")
	facts.Add("wirefit", b.Wirefit)
	facts.Add("commit", cmp.Or(b.Commit, "unknown"))
	facts.Add("built with", b.Go)
	facts.Add("platform", b.Platform)
	facts.Add("vector path", b.VectorPath)
	return render.Document{Sections: []render.Section{{Blocks: []render.Block{facts}}}}.WriteText(out, false)
}
