package run

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// time runs the rounds. In each, every codec gets a fresh process, one at a time and in
// shuffled order. One codec runs twice, and the difference between the two is the run-to-run
// noise. Its second copy is returned as the control.
func (s *session) time(ctx context.Context) (control *variant, err error) {
	timed := slices.DeleteFunc(slices.Clone(s.variants), func(v *variant) bool { return len(v.liveRows()) == 0 })
	if len(timed) == 0 {
		return nil, nil
	}
	// Wirefit's own figures are the ones that most need checking.
	control = timed[max(0, slices.IndexFunc(timed, func(v *variant) bool { return v.Ours }))]
	control = control.in(control.mode)
	timed = append(timed, control)
	if s.copier != nil && len(s.copier.liveRows()) > 0 {
		timed = append(timed, s.copier)
	}

	throttling := s.host.WatchThrottling()
	defer func() { s.throttling = throttling() }()
	random := rand.New(rand.NewPCG(s.Seed, 1))
	for round := range s.Rounds {
		random.Shuffle(len(timed), func(i, j int) { timed[i], timed[j] = timed[j], timed[i] })
		undo := checkpoint(timed)
		for i, v := range timed {
			progress := func(row int) {
				stage := fmt.Sprintf("round %d of %d: %s", round+1, s.Rounds, v.Label())
				s.observer.Progress(stage, (round*len(timed)+i)*len(s.Workloads)+row, s.Rounds*len(timed)*len(s.Workloads))
			}
			progress(0)
			s.timeOnce(ctx, v, s.Seed+uint64(round), progress)
			if err := ctx.Err(); err != nil {
				undo()
				s.Rounds, s.interrupted = round, round > 0
				return control, err
			}
		}
	}
	return control, nil
}

// checkpoint returns a function that restores the variants' cells, so that an unfinished round
// counts for none of them.
func checkpoint(timed []*variant) (undo func()) {
	saved := map[*variant][]cell{}
	for _, v := range timed {
		saved[v] = slices.Clone(v.cells)
	}
	return func() {
		for v, cells := range saved {
			v.cells = cells
		}
	}
}

func (s *session) timeOnce(ctx context.Context, v *variant, seed uint64, progress func(done int)) {
	var requests []request
	for _, row := range v.liveRows() {
		requests = append(requests, request{s.timedRow(v, row), row})
	}
	for i, resp := range s.execute(ctx, v, s.timingJob(seed), requests, progress) {
		row := requests[i].workload
		c := &v.cells[row]
		if reason := s.brokenControl(v, resp); reason != "" {
			c.status, c.reason = result.Failed, reason
			continue
		}
		if !resp.complete() {
			c.changes = slices.Clip(c.changes) // the control shares them
			c.fail(s.Workloads[row], v, "a timed round", resp)
			continue
		}
		s.runtime = resp.Runtime
		if resp.Decode != nil {
			c.decode = append(c.decode, *resp.Decode)
		}
		if resp.Encode != nil {
			c.encode = append(c.encode, *resp.Encode)
		}
	}
}
