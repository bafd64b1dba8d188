package advise

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestSettingWarnings(t *testing.T) {
	for want, s := range map[string]result.Setting{
		"":                       {GOMAXPROCS: 2, Throttling: machine.Throttling{Quota: 1, Periods: 90}, Profiles: []result.Profile{{}}},
		"--governor performance": {Governor: "schedutil", Scaling: true},
		"7 of 90 periods. Lift":  {Throttling: machine.Throttling{Quota: 1.5, Periods: 90, Throttled: 7}},
		"0.5 CPUs may have":      {GOMAXPROCS: 2, Throttling: machine.Throttling{Quota: 0.5}},
		"on one: --cpus 0-7.":    {Nodes: []string{"0-7", "8-15"}},
		"a/b.decode is off.":     {Profiles: []result.Profile{{Files: "a/b.decode", Problem: "is off"}}},
	} {
		if got := strings.Join(result.Warnings(&result.Run{Setting: s}), " "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("warned %q, want %q", got, want)
		}
	}
}

func TestControlsReachTheVerdictAndTheComparison(t *testing.T) {
	usual := result.Bench{Setting: result.Setting{GOGC: "100", LiveHeap: result.DefaultLiveHeap, Pinning: "none"}}
	if got := (judge{field: &field{study: &usual}}).caveats(Service{}); got != nil {
		t.Errorf("a standard run has the caveats %q", got)
	}
	for _, test := range []struct {
		change             func(*result.Setting)
		caveat, difference string
	}{
		{func(s *result.Setting) { s.GC = result.GCOff }, "no collection", "--gc was on and is off"},
		{func(s *result.Setting) { s.GC, s.MemoryCap = result.GCForced, 1<<30 }, "forced and timed", "cap was 0 B and is 1 GiB"},
		{func(s *result.Setting) { s.LiveHeap = 512 << 10 }, "live heap of 512 KiB", "was 8 MiB and is 512 KiB"},
		{func(s *result.Setting) { s.Pinned, s.Pinning = true, "CPUs 2" }, "pinning to CPUs 2", "was none and is CPUs 2"},
		{func(s *result.Setting) { s.NoSIMD = true }, "no SIMD", "--no-simd was false and is true"},
	} {
		other := usual
		test.change(&other.Setting)
		if got := strings.Join((judge{field: &field{study: &other}}).caveats(Service{}), " "); !strings.Contains(got, test.caveat) {
			t.Errorf("caveats %q, want %q", got, test.caveat)
		}
		if got := strings.Join(Compare(&usual, &other).Warnings, " "); !strings.Contains(got, test.difference) {
			t.Errorf("compare warned %q, want %q", got, test.difference)
		}
	}
}
