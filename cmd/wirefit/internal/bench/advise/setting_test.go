package advise

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestControlsReachTheVerdictAndTheComparison(t *testing.T) {
	usual := result.Bench{Setting: result.Setting{GOGC: "100", LiveHeap: result.DefaultLiveHeap, Pinning: "none"}}
	if got := (advisor{candidateSet: &candidateSet{bench: &usual}}).caveats(); got != nil {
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
		if got := strings.Join((advisor{candidateSet: &candidateSet{bench: &other}}).caveats(), " "); !strings.Contains(got, test.caveat) {
			t.Errorf("caveats %q, want %q", got, test.caveat)
		}
		if got := strings.Join(Compare(&usual, &other).Warnings, " "); !strings.Contains(got, test.difference) {
			t.Errorf("compare warned %q, want %q", got, test.difference)
		}
	}
}
