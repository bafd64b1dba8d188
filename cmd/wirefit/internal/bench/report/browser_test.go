//go:build browser

package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func TestPageInBrowser(t *testing.T) {
	b := rendertest.StartBrowser(t)
	for _, c := range []struct {
		name       string
		report     Bench
		bars, dots int
		literal    string
	}{
		{"plain", madeUpBench(), 21, 21, "$.card"},
		{"awkward", awkwardBench(), 23, 22, text.Escape(rendertest.Awkward)},
	} {
		page := rendertest.Output(t, c.report.WriteHTML)
		for _, width := range []int{375, 1280} {
			for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(18, 22, 27)"} {
				t.Run(fmt.Sprint(c.name, width, scheme), func(t *testing.T) {
					got := b.Show(t, c.name, page, width, scheme)
					if !slices.Equal(got.Bars, []int{c.bars, c.bars}) || got.Longest < float64(width)/3 || got.Intervals == 0 ||
						got.Dots != c.dots || got.LabelledDots != c.dots {
						t.Errorf("bars %v of up to %v px, %d intervals, %d dots of which %d are labelled",
							got.Bars, got.Longest, got.Intervals, got.Dots, got.LabelledDots)
					}
					if got.First != "Verdict" || got.Background != background {
						t.Errorf("it starts with %q, on %s", got.First, got.Background)
					}
					if !strings.HasSuffix(got.Title, text.Escape(c.report.Result.Input.Name)) ||
						got.Headline != text.Escape(c.report.Verdict.Pick.Summary) || !slices.Contains(got.Literals, c.literal) {
						t.Errorf("text did not stay text: %+v", got)
					}
				})
			}
		}
	}
}
