//go:build browser

package rendertest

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

// measure unfolds the page and measures it.
const measure = `(() => {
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
		bars: all(".bars").map(chart => [...chart.querySelectorAll("rect:not(.faint)")].filter(e => box(e).height > 0).length),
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

// A Page is what a browser made of an HTML report.
type Page struct {
	Overflow, Longest                     float64
	Background, Title, First, Headline    string
	Literals, Collisions, Cut             []string
	Bars                                  []int
	Active, Intervals, Dots, LabelledDots int
}

// Show serves a report on loopback, and opens it in a window of the given width with a
// light or dark scheme. It fails if the page loads anything else, has an active element,
// is too wide, or has labels that collide or are cut off.
func (b *Browser) Show(t *testing.T, name, html string, width int, scheme string) (page Page) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, html) }))
	defer server.Close()
	name = fmt.Sprintf("%s-%d-%s", name, width, scheme)
	url := server.URL + "/" + name
	b.open(t, url, width, scheme)
	b.evaluate(t, measure, &page)
	if *screenshots != "" {
		b.screenshot(t, filepath.Join(*screenshots, name+".png"))
	}
	// A browser asks for an icon by itself.
	requests := slices.DeleteFunc(b.requests, func(r string) bool { return strings.HasSuffix(r, "/favicon.ico") })
	if !slices.Equal(requests, []string{url}) || page.Active > 0 {
		t.Errorf("%s: requests %q, and %d active elements", name, requests, page.Active)
	}
	if page.Overflow > 0 || len(page.Collisions) > 0 || len(page.Cut) > 0 {
		t.Errorf("%s: %v px too wide; collisions %q; cut off %q", name, page.Overflow, page.Collisions, page.Cut)
	}
	return page
}
