// Package load measures codecs on the whole path of a message: inside programs that
// send it over a transport, at a fixed rate. The lab builds those programs from
// harness/load.
//
// A row that cannot be built, crashes or hangs is part of the result. An error means
// that nothing could be measured.
package load

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// A transport is one value of --via.
type transport struct {
	name string
	host string // the package of the harness whose Main is linked with each codec
	// codecs names its rows. The others are compared with the first.
	codecs []string
	family *family
}

// A family is the transports whose rows are interleaved in one measurement.
type family struct {
	// measure fills its part of the rig's result.
	measure func(ctx context.Context, r *rig, entries []entry) error
}

const (
	ourJSON    = "wirefit/json"
	ourMsgpack = "wirefit/msgpack"
	ourProto   = "wirefit/proto"
)

var transports = []transport{
	{HTTP, "cmd/wirefit/harness/load/rest", []string{lab.Baseline, ourJSON, ourMsgpack, ourProto}, callFamily},
	{GRPC, "cmd/wirefit/harness/load/rpc", []string{lab.ProtobufGo, ourProto}, callFamily},
	{Kafka, "cmd/wirefit/harness/load/kafka", brokerCodecs, brokerFamily},
	{Redis, "cmd/wirefit/harness/load/redis", brokerCodecs, brokerFamily},
}

// Transports lists what [Plan.Via] may hold.
func Transports() []string {
	var names []string
	for _, t := range transports {
		names = append(names, t.name)
	}
	return names
}

// A Plan says what to measure.
type Plan struct {
	Via   []string `json:"via"`
	Rate  float64  `json:"rate,omitempty"` // a second; without one, the run finds its rates
	Quick bool     `json:"quick,omitempty"`
	Addr  string   `json:"-"` // of a broker; it may hold a password
	// Slice is for how long one row is loaded before the next has its turn.
	Slice time.Duration `json:"slice_ns"`
	// Lab has the types, one workload, and how the codecs are timed alone. Its rounds
	// and seed hold under load too. Run chooses its codecs.
	Lab lab.Plan `json:"-"`
}

// MostRate bounds [Plan.Rate].
const MostRate = 1e6

// Check refuses a plan with an unknown transport or an impossible rate.
func (p Plan) Check() error {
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
	Subject
	program *lab.Program
	family  *family
}

// A rig is a plan being carried out.
type rig struct {
	Plan
	observer lab.Observer
	result   *Result
	random   *rand.Rand
}

// Run checks and times the codecs alone, as bench does, and then loads each transport.
// The plan has passed its Check.
func Run(ctx context.Context, l *lab.Lab, observer lab.Observer, input study.Input, plan Plan) (*Result, error) {
	entries, err := plan.choose()
	if err != nil {
		return nil, err
	}
	prepared, err := l.Prepare(ctx, plan.Lab)
	if err != nil {
		return nil, err
	}
	var programs []*lab.Program
	for _, e := range entries {
		programs = append(programs, e.program)
	}
	if err := prepared.Link(ctx, programs...); err != nil {
		return nil, err
	}
	result := &Result{Kind: kind, Version: Version, Plan: plan, Cores: runtime.GOMAXPROCS(0), Alone: study.New(input, plan.Lab.Current, prepared.Result)}
	result.Alone.Warnings = advise.Warnings(prepared.Result)
	if runtime.GOOS == "windows" {
		result.Alone.Warnings = append(result.Alone.Warnings,
			"On Windows, Go's clock advances in steps of half a millisecond or more, so latencies are only as exact as that.")
	}
	for i, e := range entries {
		entries[i].Status, entries[i].Reason = e.program.Status, e.program.Reason
	}
	r := &rig{plan, observer, result, rand.New(rand.NewPCG(plan.Lab.Seed, 2))}
	for len(entries) > 0 {
		f := entries[0].family
		if err := f.measure(ctx, r, slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.family != f })); err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.family == f })
	}
	return result, nil
}

// choose lists the rows, and gives the lab's plan their codecs.
func (p *Plan) choose() (entries []entry, err error) {
	var names []string
	for _, t := range transports {
		if !slices.Contains(p.Via, t.name) {
			continue
		}
		for _, name := range t.codecs {
			if name == ourProto && p.Lab.Types.Protos != nil {
				name += "-generated" // a .proto file has no plain struct
			}
			codecs, err := lab.Select(lab.Codecs(), name)
			if err != nil {
				return nil, err
			}
			subject := Subject{Via: t.name, Codec: name, Format: codecs[0].Format, Ours: codecs[0].Ours}
			names, entries = append(names, name), append(entries, entry{subject, &lab.Program{Codec: name, Host: t.host}, t.family})
		}
	}
	p.Lab.Current = cmp.Or(names...)
	p.Lab.Codecs, err = lab.Select(lab.Codecs(), names...)
	return entries, err
}

// start starts an entry's program in a role, with that many cores. The caller must
// close the process.
func (r *rig) start(e entry, role string, cores int) (*process.Child, error) {
	p, err := e.program.Start()
	if err == nil {
		p.Send(drive.Job{
			Role: role, Codec: e.Codec, Format: e.Format, Type: e.program.Type, Sources: e.program.Sources,
			Seed: r.Lab.Seed, Cores: cores,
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
