package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/wirefit/wirefit/harness/protocol"
)

// time runs the rounds: in each, every codec gets a fresh process, one at a time
// and in shuffled order. One codec is entered twice, and the difference between
// its two entries is the noise of the run. That second entry is returned.
func (r *run) time(ctx context.Context, entrants []*entrant) (control *entrant, err error) {
	field := slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return len(e.liveRows()) == 0 })
	if len(field) == 0 {
		return nil, nil
	}
	control = newControl(field)
	field = append(field, control)

	random := rand.New(rand.NewPCG(r.Seed, 1))
	for round := range r.Rounds {
		random.Shuffle(len(field), func(i, j int) { field[i], field[j] = field[j], field[i] })
		for i, e := range field {
			progress := func(row int) {
				stage := fmt.Sprintf("round %d of %d: %s", round+1, r.Rounds, e.Name)
				r.observer.Progress(stage, (round*len(field)+i)*len(r.rows)+row, r.Rounds*len(field)*len(r.rows))
			}
			progress(0)
			err := r.execute(ctx, e, e.liveRows(), protocol.Time, r.Seed+uint64(round), func(row int, event protocol.Event) {
				c := &e.cells[row]
				c.decode = append(c.decode, event.Done.Decode)
				c.encode = append(c.encode, event.Done.Encode)
				progress(row + 1)
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return control, nil
}

// newControl copies Wirefit's codec, whose figures most need the scrutiny, or
// else the first.
func newControl(field []*entrant) *entrant {
	control := *field[max(0, slices.IndexFunc(field, func(e *entrant) bool { return e.Ours }))]
	control.cells = slices.Clone(control.cells)
	return &control
}
