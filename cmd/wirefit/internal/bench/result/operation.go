package result

import (
	"cmp"
	"slices"
)

// An Operation is something that codecs are ranked by.
type Operation string

// The operations.
const (
	Decode    Operation = "decode"
	Encode    Operation = "encode"
	RoundTrip Operation = "both" // one of each
)

// TimedIn reports whether a measurement has figures for the operation.
func (op Operation) TimedIn(m Measurement) bool {
	return m.Status.Timed() && (m.Decode != nil || op == Encode) && (m.Encode != nil || op == Decode)
}

// CPU returns the time that a codec takes for the operation. It is zero if the
// codec was not timed for that.
func (op Operation) CPU(m Measurement) Estimate {
	switch {
	case !op.TimedIn(m):
		return Estimate{}
	case op == Decode:
		return m.Decode.CPU
	case op == Encode:
		return m.Encode.CPU
	}
	return EvenMix.CPU(m)
}

// Sorted returns the codecs that were timed for the operation, fastest first.
func (op Operation) Sorted(list []Measurement) []Measurement {
	timed := slices.DeleteFunc(slices.Clone(list), func(m Measurement) bool { return !op.TimedIn(m) })
	slices.SortStableFunc(timed, func(a, b Measurement) int {
		return cmp.Compare(op.CPU(a).Median, op.CPU(b).Median)
	})
	return timed
}

// Eligible reports whether a codec may win: it kept the data intact, is strict, and copies
// its input. The rule is the same for Wirefit as for its peers.
func (m Measurement) Eligible() bool { return m.Status == OK && m.Strict && !m.Aliases }

// Fastest names the fastest eligible codec, followed by those that tie with it. It is empty if
// no codec is eligible.
func (op Operation) Fastest(list []Measurement) []string {
	return op.Leaders(slices.DeleteFunc(op.Sorted(list), func(m Measurement) bool { return !m.Eligible() || !RoundTrip.TimedIn(m) }))
}

// Leaders names the first of ranked, and those that tie with it.
func (op Operation) Leaders(ranked []Measurement) []string {
	names := []string{}
	for i, m := range ranked {
		if i == 0 || op.CPU(m).Ties(op.CPU(ranked[0])) {
			names = append(names, m.Name)
		}
	}
	return names
}

// A Mix is how often a service decodes and encodes for each message. The more frequent
// operation counts as 1.
type Mix struct{ Reads, Writes float64 }

// EvenMix is one decode and one encode.
var EvenMix = Mix{Reads: 1, Writes: 1}

// CPU weighs a codec's operations round by round. It is zero unless both were timed.
func (x Mix) CPU(m Measurement) Estimate {
	if !RoundTrip.TimedIn(m) {
		return Estimate{}
	}
	decode, encode := m.Decode.CPU.Rounds, m.Encode.CPU.Rounds
	sums := make([]float64, min(len(decode), len(encode)))
	for i := range sums {
		sums[i] = x.Reads*decode[i] + x.Writes*encode[i]
	}
	return BoundedEstimate(sums)
}
