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

	leastKept  = 0.9  // of the rate, as throughput
	mostFailed = 0.01 // of the requests
	// busy is the share of its cores at which a process counts as the limit.
	BusyShare = 0.85
)

// Behind reports whether the row did not keep up with the rate.
func (s Step) Behind() bool {
	failed := float64(s.Faults() + s.Unsent)
	return s.Throughput.Median < leastKept*s.Rate || failed > mostFailed*(failed+float64(s.Done))
}

// bend returns the rate of the first step from which all are beyond the bend, or 0.
// There must be two of those, so that neither a noisy step in the middle nor one at the
// end counts.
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

// A Limit is what kept a row from going faster.
type Bottleneck string

// The limits.
const (
	ByServer  Bottleneck = "server"
	ByClient  Bottleneck = "client"
	ByNeither Bottleneck = "neither" // both waited: for each other, or for cores that were taken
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
