package advise

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

const (
	minTimeChange  = 0.02  // the smallest change of a time that counts, however quiet the machine
	minCountChange = 0.005 // the same for a size or a count, which hardly vary
)

// A Comparison is what changed between two results of bench, beyond the noise.
type Comparison struct {
	// Noise is the larger run-to-run noise of the two results.
	Noise       float64      `json:"noise"`
	Differences []Difference `json:"differences"`
	Unchanged   []string     `json:"unchanged"`
	Added       []string     `json:"added,omitempty"`
	Removed     []string     `json:"removed,omitempty"`
	Warnings    []string     `json:"warnings,omitempty"`
}

// A Metric is something about a codec that may change.
type Metric string

// The metrics.
const (
	StatusMetric  Metric = "status"
	ChangedMetric Metric = "changed_messages"
	EncodeTime    Metric = "encode_cpu_ns"
	DecodeTime    Metric = "decode_cpu_ns"
	EncodedSize   Metric = "encoded_bytes"
	EncodeAllocs  Metric = "encode_allocs"
	DecodeAllocs  Metric = "decode_allocs"
)

// A Difference is one change in one codec. A change of status has no figures.
type Difference struct {
	Codec     string  `json:"codec"` // with its mode
	Metric    Metric  `json:"metric"`
	Old       float64 `json:"old,omitempty"`
	New       float64 `json:"new,omitempty"`
	OldStatus string  `json:"old_status,omitempty"`
	NewStatus string  `json:"new_status,omitempty"`
	Worse     bool    `json:"worse"`
}

// Exceeds reports whether a difference should fail a build: a worse status, or a
// time or a size that grew by more than the fraction limit.
func (d Difference) Exceeds(limit float64) bool {
	switch d.Metric {
	case StatusMetric:
		return d.Worse
	case EncodeTime, DecodeTime, EncodedSize:
		return d.New > d.Old*(1+limit)
	}
	return false
}

// Compare compares the codecs of two results, or only those named.
func Compare(before, after *result.Bench, names ...string) *Comparison {
	c := &Comparison{Differences: []Difference{}, Unchanged: []string{}, Warnings: settingWarnings(before, after)}
	for _, s := range []*result.Bench{before, after} {
		c.Noise = max(c.Noise, controlNoise(s, result.Encode.CPU), controlNoise(s, result.Decode.CPU))
	}
	olds, news := rows(before, names), rows(after, names)
	for _, now := range news {
		i := slices.IndexFunc(olds, func(m result.Measurement) bool { return m.Label() == now.Label() })
		if i < 0 {
			c.Added = append(c.Added, now.Label())
			continue
		}
		found := differences(olds[i], now, max(c.Noise, minTimeChange))
		if c.Differences = append(c.Differences, found...); len(found) == 0 {
			c.Unchanged = append(c.Unchanged, now.Label())
		}
		olds = slices.Delete(olds, i, i+1)
	}
	for _, m := range olds {
		c.Removed = append(c.Removed, m.Label())
	}
	if shift, ok := commonShift(before, after); ok && max(shift, 1/shift)-1 > max(c.Noise, minDrift) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Most codecs changed together, by %+.0f%%: the machine, the toolchain or the data "+
			"is a likelier cause than any one codec.", 100*(shift-1)))
	}
	return c
}

// rows lists the named codecs of a result, or all, each followed by its other modes.
func rows(s *result.Bench, names []string) []result.Measurement {
	var all []result.Measurement
	for _, m := range s.Codecs {
		if len(names) == 0 || slices.Contains(names, m.Name) {
			all = append(append(all, m), m.Modes...)
		}
	}
	return all
}

func differences(old, now result.Measurement, noise float64) []Difference {
	var found []Difference
	note := func(metric Metric, old, figure, least float64) {
		if max(old, figure) > min(old, figure)*(1+least) {
			found = append(found, Difference{Codec: now.Label(), Metric: metric, Old: old, New: figure, Worse: figure > old})
		}
	}
	if order := []result.Status{result.OK, result.Changed, result.Skipped, result.Failed}; old.Status != now.Status {
		found = append(found, Difference{
			Codec: now.Label(), Metric: StatusMetric, OldStatus: string(old.Status), NewStatus: string(now.Status),
			Worse: slices.Index(order, now.Status) > slices.Index(order, old.Status),
		})
	} else {
		note(ChangedMetric, float64(old.Changes.Messages), float64(now.Changes.Messages), 0)
	}
	if !old.Status.Timed() || !now.Status.Timed() {
		return found
	}
	operation := func(time, allocs Metric, old, now *result.Figures) {
		if old == nil || now == nil {
			return
		}
		if !old.CPU.Ties(now.CPU) {
			note(time, old.CPU.Median, now.CPU.Median, noise)
		}
		// A pool that is refilled after a collection moves the count by a fraction.
		if max(old.Allocs, now.Allocs)-min(old.Allocs, now.Allocs) >= 0.5 {
			note(allocs, old.Allocs, now.Allocs, minTimeChange)
		}
	}
	operation(EncodeTime, EncodeAllocs, old.Encode, now.Encode)
	operation(DecodeTime, DecodeAllocs, old.Decode, now.Decode)
	note(EncodedSize, old.EncodedBytes, now.EncodedBytes, minCountChange)
	return found
}

// commonShift is the median ratio of new times to old, if there are enough codecs
// for that to say something about the run.
func commonShift(before, after *result.Bench) (ratio float64, ok bool) {
	var ratios []float64
	for _, now := range after.Codecs {
		if old, _ := before.Codec(now.Name); result.RoundTrip.TimedIn(old) && result.RoundTrip.TimedIn(now) {
			ratios = append(ratios, result.RoundTrip.CPU(now).Median/result.RoundTrip.CPU(old).Median)
		}
	}
	if len(ratios) < 3 {
		return 0, false
	}
	return result.NewEstimate(ratios).Median, true
}

// settingWarnings says how the conditions of two results differ.
func settingWarnings(before, after *result.Bench) []string {
	type condition struct {
		name     string
		old, now any
	}
	a, b := before.Setting, after.Setting
	var versions []condition
	for _, module := range slices.Sorted(maps.Keys(a.Modules)) {
		if version, ok := b.Modules[module]; ok {
			versions = append(versions, condition{module, a.Modules[module], version})
		}
	}
	var warnings []string
	for _, group := range []struct {
		warning    string
		conditions []condition
	}{
		{"The machines differ, so their times are not comparable", []condition{
			{"CPU", a.CPU, b.CPU}, {"platform", a.Platform, b.Platform}, {"GOMAXPROCS", a.GOMAXPROCS, b.GOMAXPROCS},
			{"governor", a.Governor, b.Governor}, {"pinning", a.Pinning, b.Pinning},
			{"CPU quota", a.Throttling.Quota, b.Throttling.Quota}, {"NUMA nodes", max(len(a.Nodes), 1), max(len(b.Nodes), 1)},
		}},
		{"The settings differ", []condition{
			{"Go", a.Go, b.Go}, {"GOGC", a.GOGC, b.GOGC}, {"GOMEMLIMIT", a.GOMEMLIMIT, b.GOMEMLIMIT},
			{"GOFLAGS", a.GOFLAGS, b.GOFLAGS}, {"GOEXPERIMENT", a.GOEXPERIMENT, b.GOEXPERIMENT}, {"GODEBUG", a.GODEBUG, b.GODEBUG},
			{"vector path", a.VectorPath, b.VectorPath}, {"live heap", machine.Size(a.LiveHeap), machine.Size(b.LiveHeap)},
			{"window", a.Window, b.Window},
			{"--gc", cmp.Or(a.GC, "on"), cmp.Or(b.GC, "on")}, {"--no-simd", a.NoSIMD, b.NoSIMD},
			{"memory cap", machine.Size(a.MemoryCap), machine.Size(b.MemoryCap)},
			{"rounds", a.Rounds, b.Rounds}, {"seed", a.Seed, b.Seed},
		}},
		{"The samples differ, so times and sizes may too", []condition{
			{"messages", before.Input.Messages, after.Input.Messages},
			{"hash", fmt.Sprintf("%.12s", a.SampleHash), fmt.Sprintf("%.12s", b.SampleHash)},
			{"type", before.Input.Type, after.Input.Type}, {"message", before.Input.Message, after.Input.Message},
			{"untyped", before.Input.Untyped, after.Input.Untyped},
		}},
		{"The versions differ", append(versions, condition{"wirefit", a.Wirefit, b.Wirefit})},
	} {
		var changes []string
		for _, c := range group.conditions {
			if c.old != c.now {
				changes = append(changes, fmt.Sprintf("%s was %s and is %s", c.name, orUnset(c.old), orUnset(c.now)))
			}
		}
		if len(changes) > 0 {
			warnings = append(warnings, group.warning+": "+strings.Join(changes, "; ")+".")
		}
	}
	return warnings
}

func orUnset(v any) string { return cmp.Or(fmt.Sprint(v), "unset") }
