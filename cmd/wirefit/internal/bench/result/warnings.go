package result

import (
	"fmt"
	"slices"
)

// Warnings lists every reason to doubt a result, each with its remedy.
func Warnings(r *Run) []string {
	return slices.Concat(RunWarnings(r.Workloads), SettingWarnings(r.Setting))
}

// SettingWarnings lists the conditions of the machine that may have distorted the timings, and
// the profiles that cannot be trusted.
func SettingWarnings(s Setting) []string {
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
	const limit = 5
	failed := slices.DeleteFunc(slices.Clone(s.Profiles), func(p Profile) bool { return p.Problem == "" })
	for _, p := range failed[:min(len(failed), limit)] {
		warn("The profile %s %s.", p.Files, p.Problem)
	}
	if len(failed) > limit {
		warn("%d more profiles have a problem; --json lists them.", len(failed)-limit)
	}
	return warnings
}

const (
	fewMessages    = 16   // a branch predictor can learn this many small messages
	noisy          = 0.10 // the run-to-run noise that deserves a warning
	maxWallOverCPU = 1.25 // wall time over CPU time that shows a wait for a core
)

// SampleWarnings lists reasons to doubt that the samples represent real traffic.
func SampleWarnings(messages [][]byte) []string {
	distinct := map[string]bool{}
	for _, message := range messages {
		if distinct[string(message)] = true; len(distinct) == fewMessages {
			return nil
		}
	}
	return []string{fmt.Sprintf("Few distinct messages (%d): the CPU's caches and branch predictor learn them, "+
		"so real traffic will be slower and may rank differently.", len(distinct))}
}

// RunWarnings lists reasons to doubt the timings of a run.
func RunWarnings(workloads []Workload) []string {
	var warnings []string
	if n := MeasureNoise(workloads); n != nil && max(n.Decode, n.Encode) > noisy {
		warnings = append(warnings, fmt.Sprintf("This machine is noisy: the run-to-run noise of %s is %.0f%%. "+
			"Close other programs, pin the run to idle cores with --cpus, or use a machine that is not shared.",
			n.Codec, 100*max(n.Decode, n.Encode)))
	}
	var waits []float64
	for _, w := range workloads {
		for _, m := range w.Codecs {
			for _, f := range []*Figures{m.Decode, m.Encode} {
				if f != nil && m.Status.Timed() {
					waits = append(waits, f.Wall.Median/f.CPU.Median)
				}
			}
		}
	}
	if len(waits) > 0 && NewEstimate(waits).Median > maxWallOverCPU {
		warnings = append(warnings, "Other programs were using the CPU: wall time is well above CPU time. "+
			"Stop them, or pin the run to idle cores with --cpus.")
	}
	return warnings
}
