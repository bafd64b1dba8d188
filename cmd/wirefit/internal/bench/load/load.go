// Package load measures codecs on the whole path of a message: inside programs that send it
// over a transport, at a fixed rate. Those programs are built from harness/load.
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
	// check, if set, refuses a run before anything is timed. Main is the transport's.
	check func(ctx context.Context, runner *run.Runner, o Options, main string) error
	// measure fills its part of the session's result.
	measure func(ctx context.Context, r *session, entries []entry) error
}

var transports = []transport{
	{codecs.HTTP, "cmd/wirefit/harness/load/rest", callFamily},
	{codecs.GRPC, "cmd/wirefit/harness/load/rpc", callFamily},
	{codecs.Connect, "cmd/wirefit/harness/load/connectjson", callFamily},
	{codecs.Kafka, "cmd/wirefit/harness/load/kafka", brokerFamily},
	{codecs.Redis, "cmd/wirefit/harness/load/redis", brokerFamily},
}

// Transports lists the values of --via.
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
	SASL string // one of [Mechanisms], for Kafka
	CA   []byte // the certificates that TLS trusts, as PEM; if nil, the system's
	// Alone has the types, one workload, and how the codecs are timed by themselves. Its rounds
	// and seed also apply under load. Run chooses its codecs.
	Alone run.Plan
}

// MaxRate bounds the rate.
const MaxRate = 1e6

// Check refuses an unknown transport, an impossible rate or a malformed address.
func (o Options) Check() error {
	if len(o.Via) == 0 {
		return fmt.Errorf("--via needs one or more of %s", strings.Join(Transports(), ", "))
	}
	for _, via := range o.Via {
		if !slices.Contains(Transports(), via) {
			return suggest.Unknown("transport", via, Transports())
		}
	}
	if o.Rate != 0 && !(o.Rate >= 1 && o.Rate <= MaxRate) {
		return fmt.Errorf("--rate must be from 1 to %.0f a second", MaxRate)
	}
	return o.checkAddr()
}

// An entry is one codec on one transport.
type entry struct {
	result.Subject
	program *run.Program
	family  *family
}

// A session is the state of one run.
type session struct {
	Options
	observer build.Observer
	result   *result.Load
	random   *rand.Rand
}

// Run checks and times the codecs alone, as bench does, and then loads each transport. The
// options must have passed [Options.Check].
func Run(ctx context.Context, runner *run.Runner, observer build.Observer, input result.Input, o Options) (*result.Load, error) {
	for _, t := range transports {
		if t.family.check != nil && slices.Contains(o.Via, t.name) {
			if err := t.family.check(ctx, runner, o, t.main); err != nil {
				return nil, err
			}
		}
	}
	entries := o.choose()
	prepared, err := runner.Prepare(ctx, o.Alone)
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
	res := &result.Load{
		Kind: result.LoadKind, Version: result.Version, Plan: o.LoadPlan, Cores: runtime.GOMAXPROCS(0),
		Alone: result.NewBench(input, o.Alone.Current, prepared.Result),
	}
	res.Alone.Warnings = result.Warnings(prepared.Result)
	if runtime.GOOS == "windows" {
		res.Alone.Warnings = append(res.Alone.Warnings,
			"On Windows, Go's clock advances in steps of half a millisecond or more, so latencies are only as exact as that.")
	}
	for i, e := range entries {
		entries[i].Status, entries[i].Reason = e.program.Status, e.program.Reason
	}
	r := &session{o, observer, res, rand.New(rand.NewPCG(o.Alone.Seed, 2))}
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
func (o *Options) choose() (entries []entry) {
	filter := o.Alone.Types.Filter()
	for _, t := range transports {
		if !slices.Contains(o.Via, t.name) {
			continue
		}
		for _, c := range filter.On(t.name) {
			subject := result.Subject{Via: t.name, Codec: c.Name, Format: c.Format, Ours: c.Ours}
			entries = append(entries, entry{subject, &run.Program{Codec: c.Name, Main: t.main}, t.family})
			if !slices.Contains(o.Alone.Codecs, c) {
				o.Alone.Codecs = append(o.Alone.Codecs, c)
			}
		}
	}
	o.Alone.Current = entries[0].Codec
	return entries
}

// start starts an entry's program in a role, with that many cores. The caller must
// close the process.
func (s *session) start(e entry, role string, cores int) (*process.Child, error) {
	p, err := e.program.Start()
	if err == nil {
		p.Send(drive.Job{
			Role: role, Codec: e.Codec, Format: e.Format, Type: e.program.Type, Sources: e.program.Sources,
			Seed: s.Alone.Seed, Cores: cores,
		})
	}
	return p, err
}

// shuffled returns rows in a fresh seeded order, so that noise affects all alike.
func shuffled[T any](s *session, rows []T) []T {
	rows = slices.Clone(rows)
	s.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// roundRate keeps two digits of a rate.
func roundRate(rate float64) float64 {
	rate = min(max(rate, 1), MaxRate)
	unit := math.Pow(10, max(0, math.Floor(math.Log10(rate))-1))
	return math.Round(rate/unit) * unit
}
