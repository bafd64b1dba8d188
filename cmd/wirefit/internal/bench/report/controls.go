package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// controlNotes say how a run was controlled, and what came of it. A standard run has none.
func controlNotes(s lab.Setting) []string {
	var notes []string
	if text := controls(s); text != "" {
		notes = append(notes, "Controlled run: "+text+".")
	}
	if s.NoSIMD {
		notes = append(notes, vectorNote(s.Vectors))
	}
	if len(s.Profiles) > 0 {
		notes = append(notes, profileNote(s))
	}
	return notes
}

// controls is empty for a standard run.
func controls(s lab.Setting) string { return strings.Join(advise.Departures(s), "; ") }

func vectorNote(outcomes map[string]lab.Vectors) string {
	var b strings.Builder
	for _, kind := range []struct {
		outcome lab.Vectors
		title   string
	}{
		{lab.VectorsOffVerified, "Vector code off, as the codec confirms"},
		{lab.VectorsOff, "Built without vector code"},
		{lab.VectorsSSE, "Still on vectors, switched from AVX2 to SSE"},
		{lab.VectorsOn, "Still on vectors, with no switch"},
		{lab.VectorsNone, "No switch, and no vector code"},
	} {
		codecs := slices.DeleteFunc(slices.Sorted(maps.Keys(outcomes)), func(name string) bool { return outcomes[name] != kind.outcome })
		if len(codecs) > 0 {
			fmt.Fprintf(&b, "%s: %s. ", kind.title, strings.Join(codecs, ", "))
		}
	}
	return b.String() + "Go's runtime and standard library keep theirs."
}

func profileNote(s lab.Setting) string {
	sound := 0
	for _, p := range s.Profiles {
		if p.Problem == "" {
			sound++
		}
	}
	return fmt.Sprintf("Profiles are in %s. Heap profiles that agree with the counted allocations: %d of %d.",
		s.ProfileDir, sound, len(s.Profiles))
}

// quota is empty outside a container with a limit on CPU.
func quota(s lab.Setting) string {
	t := s.Throttling
	if t.Quota == 0 {
		return ""
	}
	return fmt.Sprintf("%.3g CPUs (throttled in %d of %d periods)", t.Quota, t.Throttled, t.Periods)
}
