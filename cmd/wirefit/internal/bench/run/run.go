// Package run measures codecs: it has their programs built, checks each on every message,
// times them in rounds, and takes their profiles.
//
// A codec that cannot be built, or that crashes or hangs, is part of the result. An error
// means that nothing could be measured.
package run

import (
	"context"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Runner runs plans, one at a time, in one workspace.
type Runner struct {
	*build.Workspace
	observer build.Observer
	host     machine.Host
	names    map[string]int // how often each was given to a profile
}

// Open prepares a Runner, which the caller must close.
func Open(ctx context.Context, observer build.Observer) (*Runner, error) {
	workspace, err := build.Open(ctx, observer)
	if err != nil {
		return nil, err
	}
	return &Runner{workspace, observer, machine.Local(), map[string]int{}}, nil
}

// A session is the state of one Plan while it runs.
type session struct {
	*Runner
	Plan
	builder    *build.Builder
	variants   []*variant            // in the order of Codecs, each followed by its modes
	copier     *variant              // nil unless a workload asks for its limits
	references map[string]*variant   // by format
	criteriaOf map[string][]criteria // by format, then one for each workload
	runtime    protocol.Runtime

	throttling  machine.Throttling // during the rounds
	profiles    []result.Profile
	interrupted bool // after some rounds, which Rounds then counts
}

// Run builds the plan's codecs, checks each on every message, and times them. The error is a
// [*MisfitError] if a message does not fit its type. If ctx ends after the first round, its
// error comes with the result of the finished rounds, whose intervals may be infinite.
func (r *Runner) Run(ctx context.Context, plan Plan) (*result.Run, error) {
	s, control, err := r.runStages(ctx, plan)
	if err != nil && (s == nil || !s.interrupted) {
		return nil, err
	}
	return s.result(control), err
}

func (r *Runner) runStages(ctx context.Context, plan Plan) (s *session, control *variant, err error) {
	s = &session{Runner: r, Plan: plan}
	s.Workloads = slices.Clone(s.Workloads) // their messages may be generated
	if s.builder, err = r.NewBuilder(ctx, plan.Types, build.Options{NoSIMD: plan.NoSIMD, Rebuild: plan.Keep != ""}); err != nil {
		return nil, nil, err
	}
	for _, stage := range []func(context.Context) error{s.makeProfileDir, s.build, s.generateMessages, s.prepare, s.check, s.compress, s.keep} {
		if err := stage(ctx); err != nil {
			return nil, nil, err
		}
	}
	if control, err = s.time(ctx); err == nil {
		err = s.profile(ctx)
		s.interrupted = err != nil
	}
	return s, control, err
}

// formats lists those of the plan's codecs.
func (s *session) formats() []string { return codecs.FormatsOf(s.Codecs) }
