// Package lab builds a harness for a set of Go types, runs it, and returns what
// it measured. It needs the go command, and keeps what it builds in the user's
// cache folder.
//
// A codec that cannot be downloaded, generated or built, or that crashes or
// hangs, is part of the result. An error means that nothing could be measured.
package lab

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
)

// A Plan says what to measure.
type Plan struct {
	Types     Types
	Workloads []Workload
	Codecs    []Codec
	Modes     []Mode // beside the plain one, for each codec that has them
	// Current names the codec in use today, which is among Codecs. With it, a run
	// also finds each codec's [Behaviour] and what converting to its type costs.
	Current string
	// Secondary adds the modes that are of interest for one codec only.
	Secondary bool
	Rounds    int
	Window    time.Duration // the least length of one measurement
	Seed      uint64
	// Patience is how long a process may stay silent before it counts as hung.
	// Large workloads are allowed more.
	Patience time.Duration
	// Keep is a folder in which to leave the harness, or empty.
	Keep string
	Controls
}

// A Workload is a set of messages and the type that they decode into.
type Workload struct {
	Name     string
	Type     string   // a root of [Types]
	Messages [][]byte // JSON, from which the values are made
	// Wire has the same messages in Protobuf, for a root of [Types.Protos]. Only
	// the other formats then need Messages.
	Wire [][]byte
	// Generate is the number of messages to make up from the type, in place of Messages.
	Generate int
	// Packed has the same messages in MessagePack, in place of what its referee would write.
	Packed [][]byte
	Mode   Mode // in which the codecs are called, in place of the plain one
	// DecodeOnly leaves encoding untimed.
	DecodeOnly bool
	// Limits asks for [WorkloadResult.Limits], in a plan of one format.
	Limits bool
	// Extra marks a row that enters no score, and says what it tries.
	Extra string
	// Query is what the [Getters] among the codecs look for.
	Query *query.Query
	// Locate says where a message came from. It may be nil.
	Locate func(message int) string
}

func (w Workload) locate(message int) string {
	if w.Locate == nil {
		return fmt.Sprintf("message %d", message+1)
	}
	return w.Locate(message)
}

func (w Workload) count() int { return max(len(w.Messages), len(w.Wire)) }

func size(messages [][]byte) int64 {
	var size int64
	for _, message := range messages {
		size += int64(len(message))
	}
	return size
}

// An Observer hears what a Lab is doing. It must be safe for concurrent use.
type Observer interface {
	// Notice reports something that the user should see even in a log.
	Notice(text string)
	// Progress reports that done steps of a stage's total are over.
	Progress(stage string, done, total int)
}

// A Lab is a private copy of the harness. Several may share one cache.
type Lab struct {
	observer Observer
	cache    *cache.Run // whose folder holds the module, the messages and the go command's temporary files
	tool     toolchain
	stored   atomic.Int64 // files of messages
	host     machine.Host
	names    map[string]int // how often each was given to a profile
}

// Open prepares a Lab, which the caller must close.
func Open(ctx context.Context, observer Observer) (*Lab, error) {
	shared, err := cache.Locate()
	if err != nil {
		return nil, err
	}
	own, err := shared.Begin()
	if err != nil {
		return nil, err
	}
	l := &Lab{observer: observer, cache: own, host: machine.Local(), names: map[string]int{}}
	if err = eachSource(l.writeFile); err == nil {
		l.tool, err = findToolchain(ctx, l.moduleDir(), l.cache.Dir)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close removes everything but the cached programs, the user's messages included.
func (l *Lab) Close() { l.cache.End() }

// GOROOT is the root of the toolchain that builds the harness.
func (l *Lab) GOROOT() string { return l.tool.GOROOT }

func (l *Lab) moduleDir() string { return filepath.Join(l.cache.Dir, "module") }

// A run is one Plan being carried out.
type run struct {
	*Lab
	Plan
	model    *model
	entrants []*entrant          // in the order of Codecs, each followed by its modes
	copier   *entrant            // nil unless a workload asks for its limits
	referees map[string]*entrant // by format
	rubrics  map[string][]rubric // by format, then one for each workload
	runtime  protocol.Runtime

	throttling machine.Throttling // during the rounds
	profiles   []Profile
	cutShort   bool // interrupted after some rounds, which Rounds then counts
}

// Run builds the plan's codecs, checks each on every message, and times them.
// A Lab runs one plan at a time. The error is a [*MisfitError] if a message does
// not fit its type. If ctx ends after the first round, its error comes with a Result
// of the finished rounds, whose intervals may be infinite.
func (l *Lab) Run(ctx context.Context, plan Plan) (*Result, error) {
	r, control, err := l.carryOut(ctx, plan)
	if err != nil && (r == nil || !r.cutShort) {
		return nil, err
	}
	return r.result(control), err
}

func (l *Lab) carryOut(ctx context.Context, plan Plan) (r *run, control *entrant, err error) {
	r = &run{Lab: l, Plan: plan}
	r.Workloads = slices.Clone(r.Workloads) // their messages may be made up
	if r.model, err = l.newModel(ctx, plan.Types); err != nil {
		return nil, nil, err
	}
	for _, stage := range []func(context.Context) error{r.makeProfileDir, r.build, r.makeUp, r.prepare, r.check, r.compress, r.keep} {
		if err := stage(ctx); err != nil {
			return nil, nil, err
		}
	}
	if control, err = r.time(ctx); err == nil {
		err = r.profile(ctx)
		r.cutShort = err != nil
	}
	return r, control, err
}

// formats lists those of the plan's codecs.
func (r *run) formats() []string { return formatsOf(r.Codecs) }

// store writes messages where a harness process can read them.
func (l *Lab) store(messages [][]byte) (file string, err error) {
	file = filepath.Join(l.cache.Dir, fmt.Sprint("messages-", l.stored.Add(1)))
	return file, protocol.WriteMessages(file, messages)
}
