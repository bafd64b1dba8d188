//go:build browser

package view

import (
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func TestLoadInBrowser(t *testing.T) {
	b := rendertest.StartBrowser(t)
	for name, c := range map[string]struct {
		load Load
		rows int
	}{"load": {madeUpLoad(), 6}, "load-awkward": {awkwardLoad(), 5}} {
		page := rendertest.Output(t, c.load.WriteHTML)
		for width, scheme := range map[int]string{375: "dark", 1280: "light"} {
			got := b.Show(t, name, page, width, scheme)
			if !slices.Equal(got.Bars, []int{c.rows, c.rows, c.rows}) || got.Dots != 4*c.rows || got.Intervals == 0 {
				t.Errorf("%s: bars %v, %d dots, %d intervals", name, got.Bars, got.Dots, got.Intervals)
			}
			if got.First != "Conclusion" || !strings.HasSuffix(got.Title, text.Escape(c.load.Result.Alone.Input.Name)) {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
}
