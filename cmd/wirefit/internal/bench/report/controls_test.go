package report

import (
	"io"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

func TestEveryFormShowsTheControls(t *testing.T) {
	s, suite := madeUpStudy(), madeUpSuite(t)
	set := &s.Study.Setting
	set.GC, set.MemoryCap, set.NoSIMD, set.ProfileDir = lab.GCOff, 1<<30, true, "out\x1b"
	set.Vectors = map[string]lab.Vectors{"goccy": lab.VectorsOn, "gob": lab.VectorsNone}
	set.Profiles = []lab.Profile{{}, {Problem: "is off"}}
	suite.Result.Setting, suite.Result.Workloads = *set, suite.Result.Workloads[:1]

	brief := []string{"no collection in the times", "memory cap 1 GiB", "no SIMD"}
	whole := append([]string{"with no switch: goccy.", "no vector code: gob.", "allocations: 1 of 2."}, brief...)
	for name, test := range map[string]struct {
		write func(io.Writer) error
		wants []string
	}{
		"terminal":  {func(w io.Writer) error { return s.WriteText(w, false) }, whole},
		"suite":     {func(w io.Writer) error { return suite.WriteText(w, false) }, append([]string{"collector left out"}, whole...)},
		"markdown":  {s.WriteMarkdown, whole},
		"html":      {s.WriteHTML, whole},
		"csv":       {s.WriteCSV, brief},
		"benchstat": {s.WriteBenchstat, brief},
	} {
		t.Run(name, func(t *testing.T) {
			text := rendered(t, test.write)
			checkContains(t, strings.Join(strings.Fields(text), " "), test.wants...)
			if strings.Contains(text, "\x1b") {
				t.Error("an escape code got through")
			}
		})
	}
}
