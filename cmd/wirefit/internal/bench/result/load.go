package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Load is the result of wirefit load. Calls and Broker are nil unless one of their
// transports was asked for.
type Load struct {
	Kind    string   `json:"kind"`
	Version int      `json:"version"`
	Plan    LoadPlan `json:"plan"`
	Cores   int      `json:"cores"` // that all processes had to share
	// Alone has the input, the setting, and each codec checked and timed by itself.
	Alone    *Bench   `json:"alone"`
	Warnings []string `json:"warnings,omitempty"`

	Calls  *Calls  `json:"calls,omitempty"`
	Broker *Broker `json:"broker,omitempty"`
}

// A LoadPlan is the options of a run of load, as they are saved.
type LoadPlan struct {
	Via   []string `json:"via"`
	Rate  float64  `json:"rate,omitempty"` // per second; without one, the run chooses its rates
	Quick bool     `json:"quick,omitempty"`
	// Slice is how long one row is loaded before the next has its turn.
	Slice time.Duration `json:"slice_ns"`
}

// Subjects lists the rows of every family.
func (r *Load) Subjects() []Subject {
	var subjects []Subject
	if r.Calls != nil {
		for _, row := range r.Calls.Rows {
			subjects = append(subjects, row.Subject)
		}
	}
	return append(subjects, r.Broker.subjects()...)
}

// A Subject identifies a row, and has its status.
type Subject struct {
	Via    string `json:"via"`
	Codec  string `json:"codec"`
	Format string `json:"format"`
	Ours   bool   `json:"ours"`
	Status Status `json:"status"`
	// Reason explains Skipped and Failed, and quotes no sample.
	Reason string `json:"reason,omitempty"`
	// Problem is the message of a crash or of one error. It may quote a sample.
	Problem string `json:"problem,omitempty"`
}

// Label names the transport and the codec.
func (s Subject) Label() string { return s.Via + " " + s.Codec }

// A Latency summarises times, in nanoseconds. Each percentile is a measured time, not an
// estimate.
type Latency struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P99   float64 `json:"p99"`            // rough unless Count is at least [EnoughForP99]
	P999  float64 `json:"p999,omitempty"` // absent unless Count is at least [EnoughForP999]
	Max   float64 `json:"max"`
}

// A percentile is reliable when at least ten times are above it.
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

// NewCost summarises the rounds, whose mean per operation is given.
func NewCost(mean float64, rounds []float64) Cost {
	e := BoundedEstimate(rounds)
	return Cost{mean, min(e.Low, mean), max(e.High, mean), rounds}
}

// Estimate has the mean in the place of the median.
func (c Cost) Estimate() Estimate {
	return Estimate{Median: c.Mean, Low: c.Low, High: c.High, Rounds: c.Rounds}
}

// Ties reports whether the rounds cannot tell c from other.
func (c Cost) Ties(other Cost) bool { return c.Estimate().Ties(other.Estimate()) }

// validate checks what reports rely on.
func (r *Load) validate() error {
	if r.Alone == nil || len(r.Subjects()) == 0 {
		return errors.New("it lacks its codecs or its rows")
	}
	for _, s := range r.Subjects() {
		if s.Via == "" || !slices.Contains([]Status{OK, Changed, Skipped, Failed}, s.Status) {
			return fmt.Errorf("%s lacks its transport or a known status", s.Label())
		}
	}
	if r.Alone.Version < 1 || r.Alone.Version > Version {
		return errors.New("its codecs' own figures lack a known version")
	}
	return cmp.Or(r.Calls.validate(), r.Broker.validate(), r.Alone.validate())
}
