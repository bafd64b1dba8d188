//go:build browser

package report

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page in this `folder`")

// survey unfolds the page and measures it.
const survey = `(() => {
	const all = selector => [...document.querySelectorAll(selector)];
	const box = e => e.getBoundingClientRect();
	const shown = selector => all(selector).filter(e => box(e).width > 0 && box(e).height > 0);
	const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
		Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
	all("details").forEach(d => d.open = true);
	const labels = shown("figure text, .bars span, .bars b"), dots = shown("circle");
	const root = document.documentElement;
	return {
		overflow: root.scrollWidth - root.clientWidth,
		background: getComputedStyle(document.body).backgroundColor,
		title: document.title,
		first: document.querySelector("h2").textContent,
		headline: document.querySelector(".headline").textContent,
		literals: all("td.literal").map(e => e.textContent),
		active: all("script, img, a, link, iframe, [onerror]").length,
		bars: all(".bars").map(chart => [...chart.querySelectorAll("rect:not(.encode)")].filter(e => box(e).height > 0).length),
		longest: Math.max(...shown(".bars rect").map(e => box(e).width)),
		intervals: shown(".interval").length,
		dots: dots.length,
		labelledDots: shown("circle + text").length,
		collisions: labels.flatMap((a, i) => [...labels.slice(0, i), ...dots].filter(b => meet(box(a), box(b)))
			.map(b => a.textContent + " with " + (b.textContent || "a dot"))),
		cut: labels.filter(e => box(e).left < box(e.closest("figure")).left - 1 || box(e).right > box(e.closest("figure")).right + 1)
			.map(e => e.textContent),
	};
})()`

type surveyed struct {
	Overflow, Longest                     float64
	Background, Title, First, Headline    string
	Literals, Collisions, Cut             []string
	Bars                                  []int
	Active, Intervals, Dots, LabelledDots int
}

func TestPageInBrowser(t *testing.T) {
	b := startBrowser(t)
	// The page must behave without the help of its policy.
	b.call(t, "Page.setBypassCSP", object{"enabled": true}, nil)
	for _, c := range []struct {
		name       string
		study      Study
		bars, dots int
		literal    string
	}{
		{"plain", madeUpStudy(), 21, 21, "$.card"},
		{"awkward", awkwardStudy(), 23, 22, Escape(awkward)},
	} {
		page := rendered(t, c.study.WriteHTML)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
		defer server.Close()
		for _, width := range []int{375, 1280} {
			for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(18, 22, 27)"} {
				name := fmt.Sprintf("%s-%d-%s", c.name, width, scheme)
				t.Run(name, func(t *testing.T) {
					url := server.URL + "/" + name
					b.open(t, url, width, scheme)
					var got surveyed
					b.evaluate(t, survey, &got)
					if *screenshots != "" {
						b.screenshot(t, filepath.Join(*screenshots, name+".png"))
					}
					// A browser asks for an icon of its own accord.
					requests := slices.DeleteFunc(b.requests, func(r string) bool { return r == server.URL+"/favicon.ico" })
					if !slices.Equal(requests, []string{url}) {
						t.Errorf("requests: %q", requests)
					}
					if got.Overflow > 0 || len(got.Collisions) > 0 || len(got.Cut) > 0 {
						t.Errorf("%v px too wide; collisions %q; cut off %q", got.Overflow, got.Collisions, got.Cut)
					}
					if !slices.Equal(got.Bars, []int{c.bars, c.bars}) || got.Longest < float64(width)/3 || got.Intervals == 0 ||
						got.Dots != c.dots || got.LabelledDots != c.dots {
						t.Errorf("bars %v of up to %v px, %d intervals, %d dots of which %d are labelled",
							got.Bars, got.Longest, got.Intervals, got.Dots, got.LabelledDots)
					}
					if got.First != "Verdict" || got.Background != background {
						t.Errorf("it starts with %q, on %s", got.First, got.Background)
					}
					if got.Active > 0 || !strings.HasSuffix(got.Title, Escape(c.study.Study.Input.Name)) ||
						got.Headline != Escape(c.study.Verdict.Pick.Summary) || !slices.Contains(got.Literals, c.literal) {
						t.Errorf("text did not stay text: %+v", got)
					}
				})
			}
		}
	}
}
