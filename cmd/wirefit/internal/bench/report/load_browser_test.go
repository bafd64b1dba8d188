//go:build browser

package report

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLoadInBrowser(t *testing.T) {
	b := startBrowser(t)
	b.call(t, "Page.setBypassCSP", object{"enabled": true}, nil)
	for name, c := range map[string]struct {
		load Load
		rows int
	}{"load": {madeUpLoad(), 6}, "load-awkward": {awkwardLoad(), 5}} {
		page := rendered(t, c.load.WriteHTML)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
		defer server.Close()
		for width, scheme := range map[int]string{375: "dark", 1280: "light"} {
			name := fmt.Sprintf("%s-%d-%s", name, width, scheme)
			b.open(t, server.URL+"/"+name, width, scheme)
			var got surveyed
			b.evaluate(t, survey, &got)
			if *screenshots != "" {
				b.screenshot(t, filepath.Join(*screenshots, name+".png"))
			}
			if got.Overflow > 0 || len(got.Collisions) > 0 || len(got.Cut) > 0 {
				t.Errorf("%s: %v px too wide; collisions %q; cut off %q", name, got.Overflow, got.Collisions, got.Cut)
			}
			if !slices.Equal(got.Bars, []int{c.rows, c.rows, c.rows}) || got.Dots != 4*c.rows || got.Intervals == 0 {
				t.Errorf("%s: bars %v, %d dots, %d intervals", name, got.Bars, got.Dots, got.Intervals)
			}
			if got.First != "Conclusion" || got.Active > 0 || !strings.HasSuffix(got.Title, Escape(c.load.Result.Alone.Input.Name)) {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
}
