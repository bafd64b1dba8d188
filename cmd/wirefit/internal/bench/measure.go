package bench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

const (
	fullRounds  = 10
	quickRounds = 6
	hangTimeout = time.Minute

	benchWindow = 90 * time.Millisecond
	// suiteWindow is shorter because the suite has 25 times as many windows. Each still runs
	// on to the end of a collection.
	suiteWindow = 30 * time.Millisecond
)

// Measure has the options of every command that measures.
type Measure struct {
	Quick    bool
	Codecs   []string // names; none means the command's usual ones
	Seed     uint64
	Window   time.Duration // zero means the command's usual one
	Controls run.Controls
}

// check refuses controls that this machine cannot apply.
func (m Measure) check() error {
	if err := m.Controls.Check(machine.Local()); err != nil {
		return &UsageError{err}
	}
	return checkNewFolder("--pprof", m.Controls.ProfileDir)
}

// plan returns a Plan without types and workloads.
func (m Measure) plan(list []codecs.Codec, window time.Duration) run.Plan {
	plan := run.Plan{Codecs: list, Rounds: fullRounds, Window: cmp.Or(m.Window, window), Seed: m.Seed, Timeout: hangTimeout, Controls: m.Controls}
	if m.Quick {
		plan.Rounds = quickRounds
	}
	return plan
}

// suiteCodecs returns the suite's codecs for some formats. A quick run leaves out those
// that do not enter the score, unless they were named.
func (m Measure) suiteCodecs(formats []string) ([]codecs.Codec, error) {
	list := codecs.Suite(formats...)
	if len(m.Codecs) > 0 {
		return selectCodecs("--codecs", list, m.Codecs...)
	}
	return slices.DeleteFunc(list, func(c codecs.Codec) bool { return m.Quick && !c.Strict }), nil
}

func selectCodecs(flag string, among []codecs.Codec, names ...string) ([]codecs.Codec, error) {
	list, err := codecs.Select(among, names...)
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return list, nil
}

// withRunner does work with a Runner, and then clears the progress line.
func withRunner[T any](ctx context.Context, progress *render.Progress, work func(*run.Runner) (*T, error)) (*T, error) {
	defer progress.Clear()
	runner, err := run.Open(ctx, progress)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	return work(runner)
}

// measureInput runs a plan on the user's messages.
func measureInput(ctx context.Context, progress *render.Progress, plan run.Plan, in *dataset) (*result.Run, error) {
	plan.Types, plan.Workloads = in.types, []run.Workload{in.workload}
	measured, err := withRunner(ctx, progress, func(r *run.Runner) (*result.Run, error) { return r.Run(ctx, plan) })
	return measured, blameInput(err)
}

// blameInput marks the error of a message that does not fit its type.
func blameInput(err error) error {
	if _, ok := errors.AsType[*run.MisfitError](err); ok {
		return &InputError{err}
	}
	return err
}

// show prints the report on a run, and fails if no codec was timed.
func show(c Console, asJSON bool, measured *result.Run, doc Document) error {
	if err := c.Print(doc, asJSON); err != nil || measured.Timed() {
		return err
	}
	return errNothingTimed
}
