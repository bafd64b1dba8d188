package advise

import (
	"fmt"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// Deviations lists the ways in which a setting differs from that of a standard run.
func Deviations(s result.Setting) []string {
	var all []string
	switch memoryCap := machine.Size(s.MemoryCap); {
	case s.GC == result.GCOff:
		all = append(all, fmt.Sprintf("no collection in the times (memory cap %s)", memoryCap))
	case s.GC == result.GCForced:
		all = append(all, fmt.Sprintf("a collection forced and timed after each %s of messages as JSON (memory cap %s)",
			machine.Size(result.ForcedBytes), memoryCap))
	case s.GOGC != "" && s.GOGC != "100":
		all = append(all, "GOGC="+s.GOGC)
	}
	if s.LiveHeap != result.DefaultLiveHeap {
		all = append(all, "a live heap of "+machine.Size(s.LiveHeap).String())
	}
	if s.Pinned {
		all = append(all, "pinning to "+s.Pinning)
	}
	if s.NoSIMD {
		all = append(all, "no SIMD where a codec has a switch")
	}
	return all
}

// unusual returns the caveat for a verdict from a setting with deviations.
func unusual(s result.Setting) []string {
	departures := Deviations(s)
	if len(departures) == 0 {
		return nil
	}
	return []string{"This verdict comes from an unusual setting: " + strings.Join(departures, "; ") +
		". A service that runs otherwise may rank the codecs differently."}
}
