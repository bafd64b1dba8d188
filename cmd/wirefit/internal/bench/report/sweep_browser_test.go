//go:build browser

package report

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

func TestSweepInBrowser(t *testing.T) {
	b := startBrowser(t)
	b.call(t, "Page.setBypassCSP", object{"enabled": true}, nil)
	page := rendered(t, madeUpSweep("<img src=x onerror=alert(1)>").WriteHTML)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	defer server.Close()
	for width, scheme := range map[int]string{375: "dark", 1280: "light"} {
		name := fmt.Sprintf("sweep-%d-%s", width, scheme)
		b.open(t, server.URL+"/"+name, width, scheme)
		var got surveyed
		b.evaluate(t, survey, &got)
		if *screenshots != "" {
			b.screenshot(t, filepath.Join(*screenshots, name+".png"))
		}
		if got.Overflow > 0 || len(got.Collisions) > 0 || len(got.Cut) > 0 {
			t.Errorf("%s: %v px too wide; collisions %q; cut off %q", name, got.Overflow, got.Collisions, got.Cut)
		}
		if got.First != "Summary" || got.Active > 0 || got.Dots != 2*3*2 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
