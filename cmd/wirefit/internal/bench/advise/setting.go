package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// Warnings lists every reason to doubt a result, each with its cure.
func Warnings(r *lab.Result) []string {
	return slices.Concat(RunWarnings(r.Workloads), SettingWarnings(r.Setting))
}

// SettingWarnings lists what about the machine may have bent the timings, and the
// profiles that cannot be trusted.
func SettingWarnings(s lab.Setting) []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if s.Scaling {
		warn("The CPU's clock varies with the load (governor %s). Hold it for the run: "+
			"sudo cpupower frequency-set --governor performance.", s.Governor)
	}
	const lift = "Lift the limit (Docker's --cpus, Kubernetes' limits.cpu, systemd's CPUQuota), " +
		"or give --cpus fewer CPUs than the quota."
	switch t := s.Throttling; {
	case t.Throttled > 0:
		warn("The container's quota of %.3g CPUs stopped the run in %d of %d periods. %s", t.Quota, t.Throttled, t.Periods, lift)
	case t.Quota > 0 && t.Periods == 0 && t.Quota < float64(s.GOMAXPROCS): // nothing counted the periods
		warn("The container's quota of %.3g CPUs may have stopped a run with GOMAXPROCS=%d. %s", t.Quota, s.GOMAXPROCS, lift)
	}
	if len(s.Nodes) > 1 {
		warn("The run could move among %d NUMA nodes, and another node's memory is slower. Keep it on one: --cpus %s.",
			len(s.Nodes), s.Nodes[0])
	}
	const most = 5
	failed := slices.DeleteFunc(slices.Clone(s.Profiles), func(p lab.Profile) bool { return p.Problem == "" })
	for _, p := range failed[:min(len(failed), most)] {
		warn("The profile %s %s.", p.Files, p.Problem)
	}
	if len(failed) > most {
		warn("%d more profiles have a problem; --json lists them.", len(failed)-most)
	}
	return warnings
}

// Departures lists the ways in which a setting is not that of a standard run.
func Departures(s lab.Setting) []string {
	var all []string
	switch memoryCap := machine.Size(s.MemoryCap); {
	case s.GC == lab.GCOff:
		all = append(all, fmt.Sprintf("no collection in the times (memory cap %s)", memoryCap))
	case s.GC == lab.GCForced:
		all = append(all, fmt.Sprintf("a collection forced and timed after each %s of messages as JSON (memory cap %s)",
			machine.Size(lab.ForcedBytes), memoryCap))
	case s.GOGC != "" && s.GOGC != "100":
		all = append(all, "GOGC="+s.GOGC)
	}
	if s.LiveHeap != lab.DefaultLiveHeap {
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

// unusual is the caveat of a verdict from such a setting.
func unusual(s lab.Setting) []string {
	departures := Departures(s)
	if len(departures) == 0 {
		return nil
	}
	return []string{"This verdict comes from an unusual setting: " + strings.Join(departures, "; ") +
		". A service that runs otherwise may rank the codecs differently."}
}
