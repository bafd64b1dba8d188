// Package load measures codecs on the whole path of a message: inside programs that
// send it over a transport, at a fixed rate. The lab builds those programs from
// harness/load.
//
// A row that cannot be built, crashes or hangs is part of the result. An error means
// that nothing could be measured.
package load

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// A transport is one value of --via.
type transport struct {
	name   string
	main   string // the package of the harness whose Main is linked with each codec
	family *family
}

// A family is the transports whose rows are interleaved in one measurement.
type family struct {
	// measure fills its part of the rig's result.
	measure func(ctx context.Context, r *rig, entries []entry) error
}

var transports = []transport{
	{codecs.HTTP, "cmd/wirefit/harness/load/rest", callFamily},
	{codecs.GRPC, "cmd/wirefit/harness/load/rpc", callFamily},
	{codecs.Kafka, "cmd/wirefit/harness/load/kafka", brokerFamily},
	{codecs.Redis, "cmd/wirefit/harness/load/redis", brokerFamily},
}

// Transports lists what [Plan.Via] may hold.
func Transports() []string {
	var names []string
	for _, t := range transports {
		names = append(names, t.name)
	}
	return names
}

// Options say what to measure.
type Options struct {
	result.LoadPlan
	Addr string // of a broker; it may hold a password
	// Alone has the types, one workload, and how the codecs are timed by themselves. Its rounds
	// and seed also apply under load. Run chooses its codecs.
	Alone run.Plan
}

// MostRate bounds [Plan.Rate].
const MostRate = 1e6

// Check refuses a plan with an unknown transport or an impossible rate.
func (p Options) Check() error {
	if len(p.Via) == 0 {
		return fmt.Errorf("--via needs one or more of %s", strings.Join(Transports(), ", "))
	}
	for _, via := range p.Via {
		if !slices.Contains(Transports(), via) {
			return suggest.Unknown("transport", via, Transports())
		}
	}
	if p.Rate != 0 && !(p.Rate >= 1 && p.Rate <= MostRate) {
		return fmt.Errorf("--rate must be from 1 to %.0f a second", MostRate)
	}
	return p.checkAddr()
}

// An entry is one codec on one transport.
type entry struct {
	result.Subject
	program *run.Program
	family  *family
}

// A rig is a plan being carried out.
type rig struct {
	Options
	observer build.Observer
	result   *result.Load
	random   *rand.Rand
}

// Run checks and times the codecs alone, as bench does, and then loads each transport.
// The plan has passed its Check.
func Run(ctx context.Context, l *run.Runner, observer build.Observer, input result.Input, plan Options) (*result.Load, error) {
	entries := plan.choose()
	prepared, err := l.Prepare(ctx, plan.Alone)
	if err != nil {
		return nil, err
	}
	var programs []*run.Program
	for _, e := range entries {
		programs = append(programs, e.program)
	}
	if err := prepared.Link(ctx, programs...); err != nil {
		return nil, err
	}
	res := &result.Load{Kind: result.LoadKind, Version: result.Version, Plan: plan.LoadPlan, Cores: runtime.GOMAXPROCS(0), Alone: result.NewBench(input, plan.Alone.Current, prepared.Result)}
	res.Alone.Warnings = result.Warnings(prepared.Result)
	if runtime.GOOS == "windows" {
		res.Alone.Warnings = append(res.Alone.Warnings,
			"On Windows, Go's clock advances in steps of half a millisecond or more, so latencies are only as exact as that.")
	}
	for i, e := range entries {
		entries[i].Status, entries[i].Reason = e.program.Status, e.program.Reason
	}
	r := &rig{plan, observer, res, rand.New(rand.NewPCG(plan.Alone.Seed, 2))}
	for len(entries) > 0 {
		f := entries[0].family
		if err := f.measure(ctx, r, slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.family != f })); err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.family == f })
	}
	return res, nil
}

// choose lists the rows, and sets the codecs that are timed alone.
func (p *Options) choose() (entries []entry) {
	filter := codecs.Filter{Generated: p.Alone.Types.Protos != nil}
	for _, t := range transports {
		if !slices.Contains(p.Via, t.name) {
			continue
		}
		for _, c := range filter.On(t.name) {
			subject := result.Subject{Via: t.name, Codec: c.Name, Format: c.Format, Ours: c.Ours}
			entries = append(entries, entry{subject, &run.Program{Codec: c.Name, Main: t.main}, t.family})
			if !slices.Contains(p.Alone.Codecs, c) {
				p.Alone.Codecs = append(p.Alone.Codecs, c)
			}
		}
	}
	p.Alone.Current = entries[0].Codec
	return entries
}

// start starts an entry's program in a role, with that many cores. The caller must
// close the process.
func (r *rig) start(e entry, role string, cores int) (*process.Child, error) {
	p, err := e.program.Start()
	if err == nil {
		p.Send(drive.Job{
			Role: role, Codec: e.Codec, Format: e.Format, Type: e.program.Type, Sources: e.program.Sources,
			Seed: r.Alone.Seed, Cores: cores,
		})
	}
	return p, err
}

// shuffled returns rows in a fresh seeded order, so that noise hits all alike.
func shuffled[T any](r *rig, rows []T) []T {
	rows = slices.Clone(rows)
	r.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// roundRate keeps two digits of a rate.
func roundRate(rate float64) float64 {
	rate = min(max(rate, 1), MostRate)
	unit := math.Pow(10, max(0, math.Floor(math.Log10(rate))-1))
	return math.Round(rate/unit) * unit
}
