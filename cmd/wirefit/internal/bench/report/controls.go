package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// controlNotes say how a run was controlled, and what came of it. A standard run has none.
func controlNotes(s result.Setting) []render.Block {
	var notes []render.Block
	if line := Controls(s); line != "" {
		notes = append(notes, render.Paragraph("Controlled run: "+line+"."))
	}
	if s.NoSIMD {
		notes = append(notes, render.Paragraph(vectorNote(s.Vectors)))
	}
	if len(s.Profiles) > 0 {
		notes = append(notes, render.Paragraph(profileNote(s)))
	}
	return notes
}

// Controls lists how a run departs from the standard one. It is empty if it does not.
func Controls(s result.Setting) string { return strings.Join(advise.Deviations(s), "; ") }

func vectorNote(outcomes map[string]codecs.Vectors) string {
	var b strings.Builder
	for _, kind := range []struct {
		outcome codecs.Vectors
		title   string
	}{
		{codecs.VectorsOffVerified, "Vector code off, as the codec confirms"},
		{codecs.VectorsOff, "Built without vector code"},
		{codecs.VectorsSSE, "Still on vectors, switched from AVX2 to SSE"},
		{codecs.VectorsOn, "Still on vectors, with no switch"},
		{codecs.VectorsNone, "No switch, and no vector code"},
	} {
		measured := slices.DeleteFunc(slices.Sorted(maps.Keys(outcomes)), func(name string) bool { return outcomes[name] != kind.outcome })
		if len(measured) > 0 {
			fmt.Fprintf(&b, "%s: %s. ", kind.title, strings.Join(measured, ", "))
		}
	}
	return b.String() + "Go's runtime and standard library keep theirs."
}

func profileNote(s result.Setting) string {
	agreeing := 0
	for _, p := range s.Profiles {
		if p.Problem == "" {
			agreeing++
		}
	}
	return fmt.Sprintf("Profiles are in %s. Heap profiles that agree with the counted allocations: %d of %d.",
		s.ProfileDir, agreeing, len(s.Profiles))
}

// quota is empty outside a container with a limit on CPU.
func quota(s result.Setting) string {
	t := s.Throttling
	if t.Quota == 0 {
		return ""
	}
	return fmt.Sprintf("%.3g CPUs (throttled in %d of %d periods)", t.Quota, t.Throttled, t.Periods)
}
