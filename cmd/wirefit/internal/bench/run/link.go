package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// Prepared is a plan whose codecs have each been built, checked and timed by themselves, and
// can be linked into other programs. It is valid until its Runner is closed.
type Prepared struct {
	Result  *result.Run
	session *session
}

// Prepare is [Runner.Run] for a plan of one workload, without each codec's [result.Behaviour]
// and modes.
func (r *Runner) Prepare(ctx context.Context, plan Plan) (*Prepared, error) {
	current := plan.Current
	plan.Current = ""
	s, control, err := r.runStages(ctx, plan)
	if err != nil {
		return nil, err
	}
	s.Current = current // so that the findings are summarised for a user
	return &Prepared{s.result(control), s}, nil
}

// A Program is a checked codec linked with another Main, such as a server.
type Program struct {
	Codec string // its name
	Main  string // as in a [build.Program]

	// Link sets the rest. A program whose status is not Timed cannot be started.
	Status result.Status
	Reason string
	// Type and Sources are as in a [protocol.Row].
	Type, Sources string
	path          string
}

// Link builds programs, and adds their modules to the setting. What a Main imports is
// downloaded only here.
func (p *Prepared) Link(ctx context.Context, programs ...*Program) error {
	s := p.session
	linked := map[*Program]*build.Program{}
	var toBuild []*build.Program
	for _, program := range programs {
		i := slices.IndexFunc(s.variants, func(v *variant) bool { return v.Name == program.Codec })
		if i < 0 {
			return fmt.Errorf("%s is not among the codecs of the plan", program.Codec)
		}
		v := s.variants[i]
		program.Status, program.Reason = v.cells[0].status, v.cells[0].reason
		program.Type, program.Sources = s.Workloads[0].Type, s.criteriaOf[v.Format][0].sources
		if program.Status.Timed() {
			linked[program] = v.WithMain(program.Main)
			toBuild = append(toBuild, linked[program])
		}
	}
	if err := s.builder.Build(ctx, toBuild); err != nil {
		return err
	}
	for program, built := range linked {
		if program.path = built.Path; built.Status != result.OK {
			program.Status, program.Reason = built.Status, built.Reason
		}
		maps.Copy(p.Result.Setting.Modules, built.Modules())
	}
	return nil
}

// Start starts a process, which the caller must close. No context ends it, since it may
// have to clean up after Ctrl-C.
func (p *Program) Start() (*process.Child, error) {
	return process.Start(process.Options{Path: p.path, Marker: protocol.Greeting, ExitTimeout: protocol.CleanupTimeout + time.Second})
}

// Standalone builds a program with the given Main and no measured types, for work that needs
// no codec. It is the same program for every input, so it is usually in the cache.
func (r *Runner) Standalone(ctx context.Context, main string) (*Program, error) {
	builder, err := r.NewBuilder(ctx, build.Types{Roots: []string{"any"}}, build.Options{})
	if err != nil {
		return nil, err
	}
	p := builder.NewProgram(codecs.Reference(codecs.JSON)).WithMain(main)
	err = builder.Build(ctx, []*build.Program{p})
	return &Program{Codec: p.Name, Main: main, Status: p.Status, Reason: p.Reason, path: p.Path}, err
}
