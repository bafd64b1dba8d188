package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
)

// time runs the rounds: in each, every codec gets a fresh process, one at a time
// and in shuffled order. One codec is entered twice, and the difference between
// its two entries is the noise of the run. That second entry is returned.
func (r *run) time(ctx context.Context) (control *entrant, err error) {
	field := slices.DeleteFunc(slices.Clone(r.entrants), func(e *entrant) bool { return len(e.liveRows()) == 0 })
	if len(field) == 0 {
		return nil, nil
	}
	// Wirefit's figures most need the scrutiny.
	control = field[max(0, slices.IndexFunc(field, func(e *entrant) bool { return e.Ours }))]
	control = control.in(control.mode)
	field = append(field, control)
	if r.copier != nil && len(r.copier.liveRows()) > 0 {
		field = append(field, r.copier)
	}

	throttling := r.host.WatchThrottling()
	defer func() { r.throttling = throttling() }()
	random := rand.New(rand.NewPCG(r.Seed, 1))
	for round := range r.Rounds {
		random.Shuffle(len(field), func(i, j int) { field[i], field[j] = field[j], field[i] })
		undo := checkpoint(field)
		for i, e := range field {
			progress := func(row int) {
				stage := fmt.Sprintf("round %d of %d: %s", round+1, r.Rounds, e.label())
				r.observer.Progress(stage, (round*len(field)+i)*len(r.Workloads)+row, r.Rounds*len(field)*len(r.Workloads))
			}
			progress(0)
			r.timeOnce(ctx, e, r.Seed+uint64(round), progress)
			if err := ctx.Err(); err != nil {
				undo()
				r.Rounds, r.cutShort = round, round > 0
				return control, err
			}
		}
	}
	return control, nil
}

// checkpoint returns a function that takes back what the entrants have been through
// since, so that an unfinished round counts for none of them.
func checkpoint(field []*entrant) (undo func()) {
	saved := map[*entrant][]cell{}
	for _, e := range field {
		saved[e] = slices.Clone(e.cells)
	}
	return func() {
		for e, cells := range saved {
			e.cells = cells
		}
	}
}

func (r *run) timeOnce(ctx context.Context, e *entrant, seed uint64, progress func(done int)) {
	var questions []question
	for _, row := range e.liveRows() {
		questions = append(questions, question{r.timedRow(e, row), row})
	}
	for i, a := range r.execute(ctx, e, r.timingJob(seed), questions, progress) {
		row := questions[i].workload
		c := &e.cells[row]
		if reason := r.breach(e, a); reason != "" {
			c.status, c.reason = Failed, reason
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
