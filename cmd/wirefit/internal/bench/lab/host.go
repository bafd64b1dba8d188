package lab

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// Prepared is a plan whose codecs have each been built, checked and timed by themselves,
// and can be linked into other programs. It lasts as long as its Lab.
type Prepared struct {
	Result *Result
	run    *run
}

// Prepare is [Lab.Run] for a plan of one workload, less each codec's [Behaviour]
// and modes.
func (l *Lab) Prepare(ctx context.Context, plan Plan) (*Prepared, error) {
	current := plan.Current
	plan.Current = ""
	r, control, err := l.carryOut(ctx, plan)
	if err != nil {
		return nil, err
	}
	r.Current = current // so that the findings are fit for a user
	return &Prepared{r.result(control), r}, nil
}

// A Program is a codec linked with a host: a package of the harness that has a function
// Main(codec.Codec, runner.Types).
type Program struct {
	Codec string // its name
	Host  string // the package's folder in this module

	// Link sets the rest. A program whose status is not Timed cannot be started.
	Status Status
	Reason string
	// Type and Sources are as in a [protocol.Row].
	Type, Sources string
	path          string
}

// Link builds programs, and adds their modules to the setting. Only now is anything
// that a host imports downloaded.
func (p *Prepared) Link(ctx context.Context, programs ...*Program) error {
	r := p.run
	var entrants, sound []*entrant
	for _, program := range programs {
		i := slices.IndexFunc(r.entrants, func(e *entrant) bool { return e.Name == program.Codec })
		if i < 0 {
			return fmt.Errorf("%s is not among the codecs of the plan", program.Codec)
		}
		e := r.entrants[i].in(Plain)
		e.host, entrants = program.Host, append(entrants, e)
		if e.cells[0].status.Timed() {
			sound = append(sound, e)
		}
	}
	if err := r.buildAll(ctx, sound); err != nil {
		return err
	}
	for i, e := range entrants {
		program := programs[i]
		program.Status, program.Reason, program.path = e.cells[0].status, e.cells[0].reason, e.program
		program.Type, program.Sources = r.Workloads[0].Type, r.rubrics[e.Format][0].sources
		p.Result.Setting.addModules(e)
	}
	return nil
}

// Start starts a process, which the caller must close. No context ends it, since it may
// have to clean up after Ctrl-C.
func (p *Program) Start() (*process.Child, error) {
	return process.Start(process.Options{Path: p.path, Marker: protocol.Greeting, ExitTimeout: protocol.Farewell + time.Second})
}
