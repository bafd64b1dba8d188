//go:build browser

package view

import (
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

func TestSweepInBrowser(t *testing.T) {
	b := rendertest.StartBrowser(t)
	page := rendertest.Output(t, madeUpSweep("<img src=x onerror=alert(1)>").WriteHTML)
	for width, scheme := range map[int]string{375: "dark", 1280: "light"} {
		if got := b.Show(t, "sweep", page, width, scheme); got.First != "Summary" || got.Dots != 2*3*2 {
			t.Errorf("%d px: %+v", width, got)
		}
	}
}
