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
func (r *session) time(ctx context.Context) (control *variant, err error) {
	timed := slices.DeleteFunc(slices.Clone(r.variants), func(e *variant) bool { return len(e.liveRows()) == 0 })
	if len(timed) == 0 {
		return nil, nil
	}
	// Wirefit's own figures are the ones that most need checking.
	control = timed[max(0, slices.IndexFunc(timed, func(e *variant) bool { return e.Ours }))]
	control = control.in(control.mode)
	timed = append(timed, control)
	if r.copier != nil && len(r.copier.liveRows()) > 0 {
		timed = append(timed, r.copier)
	}

	throttling := r.host.WatchThrottling()
	defer func() { r.throttling = throttling() }()
	random := rand.New(rand.NewPCG(r.Seed, 1))
	for round := range r.Rounds {
		random.Shuffle(len(timed), func(i, j int) { timed[i], timed[j] = timed[j], timed[i] })
		undo := checkpoint(timed)
		for i, e := range timed {
			progress := func(row int) {
				stage := fmt.Sprintf("round %d of %d: %s", round+1, r.Rounds, e.Label())
				r.observer.Progress(stage, (round*len(timed)+i)*len(r.Workloads)+row, r.Rounds*len(timed)*len(r.Workloads))
			}
			progress(0)
			r.timeOnce(ctx, e, r.Seed+uint64(round), progress)
			if err := ctx.Err(); err != nil {
				undo()
				r.Rounds, r.interrupted = round, round > 0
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
	for _, e := range timed {
		saved[e] = slices.Clone(e.cells)
	}
	return func() {
		for e, cells := range saved {
			e.cells = cells
		}
	}
}

func (r *session) timeOnce(ctx context.Context, e *variant, seed uint64, progress func(done int)) {
	var requests []request
	for _, row := range e.liveRows() {
		requests = append(requests, request{r.timedRow(e, row), row})
	}
	for i, a := range r.execute(ctx, e, r.timingJob(seed), requests, progress) {
		row := requests[i].workload
		c := &e.cells[row]
		if reason := r.brokenControl(e, a); reason != "" {
			c.status, c.reason = result.Failed, reason
			continue
		}
		if !a.complete() {
			c.changes = slices.Clip(c.changes) // the control shares them
			c.fail(r.Workloads[row], e, "a timed round", a)
			continue
		}
		r.runtime = a.Runtime
		if a.Decode != nil {
			c.decode = append(c.decode, *a.Decode)
		}
		if a.Encode != nil {
			c.encode = append(c.encode, *a.Encode)
		}
	}
}
