package load

import (
	"math"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

// A Result is all that one run found, in the form in which it is saved. Each family
// of transports has a field, which is nil unless it was asked for.
type Result struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	Plan    Plan   `json:"plan"`
	Cores   int    `json:"cores"` // that all processes had to share
	// Alone has the input, the setting, and each codec checked and timed by itself.
	Alone    *study.Study `json:"alone"`
	Warnings []string     `json:"warnings,omitempty"`

	Calls  *Calls  `json:"calls,omitempty"`
	Broker *Broker `json:"broker,omitempty"`
}

// Subjects lists the rows of every family.
func (r *Result) Subjects() []Subject {
	var subjects []Subject
	if r.Calls != nil {
		for _, row := range r.Calls.Rows {
			subjects = append(subjects, row.Subject)
		}
	}
	return append(subjects, r.Broker.subjects()...)
}

// A Subject says what a row is about, and how it fared.
type Subject struct {
	Via    string     `json:"via"`
	Codec  string     `json:"codec"`
	Format string     `json:"format"`
	Ours   bool       `json:"ours"`
	Status lab.Status `json:"status"`
	// Reason explains Skipped and Failed, and quotes no sample.
	Reason string `json:"reason,omitempty"`
	// Problem has the words of a crash or of one error, which may.
	Problem string `json:"problem,omitempty"`
}

// Label names the transport and the codec.
func (s Subject) Label() string { return s.Via + " " + s.Codec }

// A Latency summarises times, in nanoseconds. Every time is kept until then, so each
// percentile is one that was measured.
type Latency struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P99   float64 `json:"p99"`            // rough unless Count is at least [EnoughForP99]
	P999  float64 `json:"p999,omitempty"` // absent unless Count is at least [EnoughForP999]
	Max   float64 `json:"max"`
}

// A percentile is trusted when ten times lie beyond it.
const (
	EnoughForP99  = 1000
	EnoughForP999 = 10_000
)

// NewLatency summarises times, which it sorts.
func NewLatency(times []time.Duration) Latency {
	if len(times) == 0 {
		return Latency{}
	}
	slices.Sort(times)
	at := func(thousandths int) float64 { return float64(times[(len(times)*thousandths+999)/1000-1]) }
	l := Latency{Count: len(times), P50: at(500), P99: at(990), Max: at(1000)}
	if l.Count >= EnoughForP999 {
		l.P999 = at(999)
	}
	return l
}

// estimate is [lab.NewEstimate], with the range in place of an interval that too few
// rounds leave open.
func estimate(rounds []float64) lab.Estimate {
	if len(rounds) == 0 {
		return lab.Estimate{}
	}
	e := lab.NewEstimate(rounds)
	e.Low, e.High = max(e.Low, slices.Min(rounds)), min(e.High, slices.Max(rounds))
	return e
}

// A Cost is CPU time for each operation, in nanoseconds.
type Cost struct {
	// Mean is over all rounds. A median would leave out the collector wherever it runs
	// in fewer than half of them.
	Mean float64 `json:"mean"`
	// Low and High are the interval of the median round, widened to hold the mean.
	Low    float64   `json:"low"`
	High   float64   `json:"high"`
	Rounds []float64 `json:"rounds"`
}

func newCost(mean float64, rounds []float64) Cost {
	e := estimate(rounds)
	return Cost{mean, min(e.Low, mean), max(e.High, mean), rounds}
}

// Estimate has the mean in the place of the median.
func (c Cost) Estimate() lab.Estimate {
	return lab.Estimate{Median: c.Mean, Low: c.Low, High: c.High, Rounds: c.Rounds}
}

// Ties reports whether the rounds cannot tell c from other.
func (c Cost) Ties(other Cost) bool { return c.Estimate().Ties(other.Estimate()) }

// roundRate keeps two digits of a rate.
func roundRate(rate float64) float64 {
	rate = min(max(rate, 1), MostRate)
	unit := math.Pow(10, max(0, math.Floor(math.Log10(rate))-1))
	return math.Round(rate/unit) * unit
}
