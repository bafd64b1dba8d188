package result

import (
	"slices"
	"time"
)

// A step is beyond the bend if it falls behind, or if its P99 is both BendFactor times
// and BendGap more than the median P99 of the steps before the bend.
const (
	BendFactor = 3
	BendGap    = time.Millisecond

	minThroughput = 0.9  // of the rate, as throughput
	maxFailed     = 0.01 // of the requests
	// BusyShare is the share of its cores that a process must use to count as the bottleneck.
	BusyShare = 0.85
)

// Behind reports whether the row did not keep up with the rate.
func (s Step) Behind() bool {
	failed := float64(s.Faults() + s.Unsent)
	return s.Throughput.Median < minThroughput*s.Rate || failed > maxFailed*(failed+float64(s.Done))
}

// Bend returns the rate of the first step from which all are beyond the bend in latency, or 0.
// At least two steps must be beyond it, so that a single noisy step never counts.
func Bend(steps []Step) float64 {
	var before []float64
	for i, s := range steps[:max(0, len(steps)-1)] {
		slices.Sort(before)
		holds := func(s Step) bool {
			if len(before) == 0 {
				return !s.Behind()
			}
			usual := before[(len(before)-1)/2]
			return !s.Behind() && s.Latency.P99 <= max(BendFactor*usual, usual+float64(BendGap))
		}
		if !slices.ContainsFunc(steps[i:], holds) {
			return s.Rate
		}
		before = append(before, s.Latency.P99)
	}
	return 0
}

// A Bottleneck is what kept a row from going faster.
type Bottleneck string

// The limits.
const (
	ByServer  Bottleneck = "server"
	ByClient  Bottleneck = "client"
	ByNeither Bottleneck = "neither" // both waited, for each other or for a free core
)

// LimitOf names the side that used the greater share of its cores, if that was nearly all.
func (c *Calls) LimitOf(s Step) Bottleneck {
	server, client := s.ServerBusy/float64(c.ServerCores), s.ClientBusy/float64(c.ClientCores)
	switch {
	case max(server, client) < BusyShare:
		return ByNeither
	case client > server:
		return ByClient
	}
	return ByServer
}
