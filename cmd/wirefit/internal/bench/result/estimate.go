package result

import (
	"slices"

	"golang.org/x/perf/benchmath"
)

// Confidence is the level of every interval. Six rounds are the fewest that
// reach it.
const Confidence = 0.95

// An Estimate is a median over processes, with an interval that assumes nothing
// about their distribution.
type Estimate struct {
	Median float64   `json:"median"`
	Low    float64   `json:"low"`
	High   float64   `json:"high"`
	Rounds []float64 `json:"rounds"` // in the order in which they ran
}

// NewEstimate summarises one value from each round.
func NewEstimate(rounds []float64) Estimate {
	s := benchmath.AssumeNothing.Summary(newSample(rounds), Confidence)
	return Estimate{Median: s.Center, Low: s.Lo, High: s.Hi, Rounds: rounds}
}

// Spread is the larger side of the interval as a fraction of the median.
func (e Estimate) Spread() float64 {
	return max(e.High-e.Median, e.Median-e.Low) / e.Median
}

// Ties reports whether a Mann-Whitney U test cannot tell e from other.
func (e Estimate) Ties(other Estimate) bool {
	c := benchmath.AssumeNothing.Compare(newSample(e.Rounds), newSample(other.Rounds))
	return c.P > c.Alpha
}

func newSample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds) // it sorts in place
}

// BoundedEstimate is [NewEstimate], but with too few rounds for an interval it gives their
// range instead of infinite bounds.
func BoundedEstimate(rounds []float64) Estimate {
	if len(rounds) == 0 {
		return Estimate{}
	}
	e := NewEstimate(rounds)
	e.Low, e.High = max(e.Low, slices.Min(rounds)), min(e.High, slices.Max(rounds))
	return e
}
