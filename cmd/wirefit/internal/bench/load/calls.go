package load

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

var callFamily = &family{measure: measureCalls}

// SteadyShare of the slowest row's peak is the rate that all rows share.
const SteadyShare = 0.4

// The rising steps, as shares of each row's own peak. Above the peak, a row continues only
// until its P99 has bent and it has fallen behind.
var (
	fullShares  = []float64{0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.15, 1.35, 1.7, 2.2}
	quickShares = []float64{0.2, 0.4, 0.55, 0.7, 0.85, 1, 1.25, 1.6, 2.2}
)

const (
	stepRounds = 2 // of each rising step
	// fixedSlices make one round when the plan has a rate, since that run has fewer steps.
	fixedSlices = 3
	// fewCores is the number of cores up to which the client, the server and the kernel
	// compete for them.
	fewCores = 3
	// unsteady is the spread of a typical row's peak that deserves a warning.
	unsteady = 0.2
)

// A callRun is the state of a run on HTTP, gRPC and Connect.
type callRun struct {
	*session
	calls *result.Calls
	pairs []*pair
	// spent and planned are each row's time under load, for the progress.
	spent, planned time.Duration
}

func measureCalls(ctx context.Context, s *session, entries []entry) error {
	c := &callRun{session: s, calls: &result.Calls{Rows: make([]result.CallRow, len(entries))}}
	c.calls.ServerCores, c.calls.ClientCores = shareCores(s.result.Cores)
	s.result.Calls = c.calls
	for i, e := range entries {
		c.calls.Rows[i].Subject = e.Subject
		p := newPair(&c.calls.Rows[i], e, s.Alone.Timeout)
		defer p.close()
		if c.pairs = append(c.pairs, p); p.alive() && ctx.Err() == nil {
			s.observer.Progress("starting "+e.Label(), i, len(entries))
			p.open(ctx, s, c.calls)
		}
	}
	if s.Rate > 0 {
		c.atFixedRate(ctx)
	} else {
		c.atRisingRates(ctx)
	}
	s.result.Warnings = append(s.result.Warnings, callWarnings(c.calls, s.result.Cores)...)
	return ctx.Err()
}

func (c *callRun) atFixedRate(ctx context.Context) {
	c.planned = c.Slice * time.Duration(1+fixedSlices*c.Alone.Rounds)
	c.step(ctx, "warming up", c.pairs, 1, c.Slice, always(c.Rate), nil)
	c.steady(ctx, c.Rate, fixedSlices*c.Slice)
}

func (c *callRun) atRisingRates(ctx context.Context) {
	shares := fullShares
	if c.Quick {
		shares = quickShares
	}
	c.planned = c.Slice * time.Duration(1+c.Alone.Rounds*3/2+stepRounds*len(shares))
	c.step(ctx, "warming up", c.pairs, 1, c.Slice, always(0), nil)
	slowest := math.Inf(1)
	c.step(ctx, "at the maximum rate", c.pairs, c.Alone.Rounds, c.Slice/2, always(0), func(row *result.CallRow, s result.Step) {
		row.Peak, row.Limit, slowest = &s, c.calls.LimitOf(s), min(slowest, s.Throughput.Median)
	})
	c.steady(ctx, roundRate(SteadyShare*slowest), c.Slice)
	for _, share := range shares {
		rate := func(row *result.CallRow) float64 { return roundRate(share * row.Peak.Throughput.Median) }
		climbing := slices.DeleteFunc(slices.Clone(c.pairs), func(p *pair) bool {
			n := len(p.row.Steps)
			return n > 0 && (rate(p.row) == p.row.Steps[n-1].Rate || share > 1 && p.row.Bend > 0 && p.row.Steps[n-1].Behind())
		})
		c.step(ctx, fmt.Sprintf("at %.0f%% of the peak", 100*share), climbing, stepRounds, c.Slice, rate, func(row *result.CallRow, s result.Step) {
			row.Steps = append(row.Steps, s)
			row.Bend = result.Bend(row.Steps)
		})
	}
}

func (c *callRun) steady(ctx context.Context, rate float64, length time.Duration) {
	stage := fmt.Sprintf("at %.0f a second", rate)
	c.step(ctx, stage, c.pairs, c.Alone.Rounds, length, always(rate), func(row *result.CallRow, s result.Step) { row.Steady = &s })
}

func always(rate float64) func(*result.CallRow) float64 {
	return func(*result.CallRow) float64 { return rate }
}

// step gives each pair a slice in each round, one at a time and in shuffled order. Keep,
// unless nil, receives the figures of each row that did not fail.
func (c *callRun) step(ctx context.Context, stage string, pairs []*pair, rounds int, length time.Duration, rate func(*result.CallRow) float64, keep func(*result.CallRow, result.Step)) {
	measured := map[*pair][]round{}
	for range rounds {
		for _, p := range shuffled(c.session, pairs) {
			if !p.alive() || ctx.Err() != nil {
				continue
			}
			c.observer.Progress(stage+": "+p.row.Label(), int(c.spent.Milliseconds()), int(c.planned.Milliseconds()))
			if r, ok := p.run(ctx, rate(p.row), length); ok {
				measured[p] = append(measured[p], r)
			}
		}
		c.spent = min(c.spent+length, c.planned)
	}
	for _, p := range pairs {
		if p.alive() && keep != nil && ctx.Err() == nil {
			keep(p.row, newStep(rate(p.row), measured[p]))
		}
	}
}

// callWarnings lists reasons to doubt the figures.
func callWarnings(c *result.Calls, cores int) (warnings []string) {
	if cores <= fewCores {
		warnings = append(warnings, fmt.Sprintf("Client and server share too few cores (%d), so they compete with each other and with "+
			"every other program. Trust CPU per request more than throughput and P99.", cores))
	}
	var spreads []float64
	for _, row := range c.Rows {
		if row.Peak != nil && row.Peak.Throughput.Median > 0 {
			spreads = append(spreads, row.Peak.Throughput.Spread())
		}
	}
	if spread := result.BoundedEstimate(spreads).Median; spread > unsteady {
		warnings = append(warnings, fmt.Sprintf("Throughput varied by %.0f%% between rounds, so other programs were probably using "+
			"the CPU, and P99 may have bent because of them.", 100*spread))
	}
	return warnings
}

// shareCores gives the client more than the server, since it does the same work and also paces
// and checks. With few cores for the server, the server is the bottleneck.
func shareCores(cores int) (server, client int) {
	server = min(max(cores/3, 1), 4)
	return server, min(max(cores-server, 1), 3*server)
}
