package report

import (
	"io"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

func TestEveryFormShowsTheControls(t *testing.T) {
	s := madeUpBench()
	set := &s.Result.Setting
	set.GC, set.MemoryCap, set.NoSIMD, set.ProfileDir = result.GCOff, 1<<30, true, "out\x1b"
	set.Vectors = map[string]codecs.Vectors{"goccy": codecs.VectorsOn, "gob": codecs.VectorsNone}
	set.Profiles = []result.Profile{{}, {Problem: "is off"}}
	short := render.Document{Sections: []render.Section{ShortSetting(&result.Run{Setting: *set}, nil)}}

	brief := []string{"no collection in the times", "memory cap 1 GiB", "no SIMD"}
	whole := append([]string{"with no switch: goccy.", "no vector code: gob.", "allocations: 1 of 2."}, brief...)
	for name, test := range map[string]struct {
		write func(io.Writer) error
		wants []string
	}{
		"terminal":  {func(w io.Writer) error { return s.WriteText(w, false) }, whole},
		"short":     {func(w io.Writer) error { return short.WriteText(w, false) }, whole},
		"markdown":  {s.WriteMarkdown, whole},
		"html":      {s.WriteHTML, whole},
		"csv":       {s.WriteCSV, brief},
		"benchstat": {s.WriteBenchstat, brief},
	} {
		t.Run(name, func(t *testing.T) {
			output := rendertest.Output(t, test.write)
			rendertest.CheckContains(t, strings.Join(strings.Fields(output), " "), test.wants...)
			if strings.Contains(output, "\x1b") {
				t.Error("an escape code got through")
			}
		})
	}
}
