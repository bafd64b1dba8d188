// Package advise draws conclusions from what the lab measured: who is fastest,
// who ties, how far the figures can be trusted, the suite's score, the verdict on a
// study, and what changed between two studies.
package advise

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// An Operation is something that codecs are ranked by.
type Operation string

// The operations.
const (
	Decode    Operation = "decode"
	Encode    Operation = "encode"
	RoundTrip Operation = "both" // one of each
)

// timedIn reports whether a measurement has figures for the operation.
func (op Operation) timedIn(m lab.Measurement) bool {
	return m.Status.Timed() && (m.Decode != nil || op == Encode) && (m.Encode != nil || op == Decode)
}

// CPU returns the time that a codec takes for the operation. It is zero if the
// codec was not timed for that.
func (op Operation) CPU(m lab.Measurement) lab.Estimate {
	switch {
	case !op.timedIn(m):
		return lab.Estimate{}
	case op == Decode:
		return m.Decode.CPU
	case op == Encode:
		return m.Encode.CPU
	}
	return evenMix.cpu(m)
}

// Sorted returns the codecs that were timed for the operation, fastest first.
func (op Operation) Sorted(codecs []lab.Measurement) []lab.Measurement {
	timed := slices.DeleteFunc(slices.Clone(codecs), func(m lab.Measurement) bool { return !op.timedIn(m) })
	slices.SortStableFunc(timed, func(a, b lab.Measurement) int {
		return cmp.Compare(op.CPU(a).Median, op.CPU(b).Median)
	})
	return timed
}

// canWin is the one rule of eligibility, for Wirefit as for its peers.
func canWin(m lab.Measurement) bool { return playsFair(m) && RoundTrip.timedIn(m) }

// playsFair is canWin for whichever operations were timed.
func playsFair(m lab.Measurement) bool { return m.Status == lab.OK && m.Strict && !m.Aliases }

// Fastest names the fastest strict codec that kept the data intact, followed by
// those that cannot be told from it. It is empty if no codec qualifies.
func (op Operation) Fastest(codecs []lab.Measurement) []string {
	return op.leaders(slices.DeleteFunc(op.Sorted(codecs), func(m lab.Measurement) bool { return !canWin(m) }))
}

// leaders names the first of ranked, and those that tie with it.
func (op Operation) leaders(ranked []lab.Measurement) []string {
	names := []string{}
	for i, m := range ranked {
		if i == 0 || op.CPU(m).Ties(op.CPU(ranked[0])) {
			names = append(names, m.Name)
		}
	}
	return names
}
