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
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/wirefit/wirefit/harness/protocol"
)

// TypesPackage is the name of the package that declares the measured types.
const TypesPackage = "model"

// A Plan says what to measure.
type Plan struct {
	Format    string // of all its codecs
	Types     Types
	Workloads []Workload
	Codecs    []Codec
	Rounds    int
	Window    time.Duration // the least length of one measurement
	Seed      uint64
	// Patience is how long a process may stay silent before it counts as hung.
	// Large workloads are allowed more.
	Patience time.Duration
}

// Types is a Go package named [TypesPackage] that imports only the standard
// library.
type Types struct {
	Files map[string][]byte // by base name
	Roots []string          // the types that workloads may name; "any" is allowed
	// Protos gives Protobuf the message of each root. One that is not among
	// Roots has no plain struct, and is measured as generated code alone.
	Protos map[string]Proto
}

// A Proto is a message and the .proto file that declares it, which may import
// only the well-known types.
type Proto struct {
	Text    string
	Message string // its name at the top level of the file
}

// A Workload is a set of messages and the type that they decode into.
type Workload struct {
	Name     string
	Type     string   // one of [Types.Roots]
	Messages [][]byte // JSON, which the referee converts for a binary format
	Encoded  bool     // the messages are already in the binary format
	Stream   bool     // a fresh Encoder and Decoder for each message
	// Locate says where a message came from. It may be nil.
	Locate func(message int) string
}

func (w Workload) locate(message int) string {
	if w.Locate == nil {
		return fmt.Sprintf("message %d", message+1)
	}
	return w.Locate(message)
}

func (w Workload) size() int64 {
	var size int64
	for _, message := range w.Messages {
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
	sources  fs.FS
	observer Observer
	cache    cache
	dir      string // holds the module, the messages and the go command's temporary files
	tool     toolchain
}

// Open prepares a Lab, which the caller must close. Sources holds the folders
// of this module that main.go embeds.
func Open(ctx context.Context, sources fs.FS, observer Observer) (*Lab, error) {
	cache, err := openCache()
	if err != nil {
		return nil, err
	}
	dir, err := cache.newWorkDir()
	if err != nil {
		return nil, err
	}
	l := &Lab{sources: sources, observer: observer, cache: cache, dir: dir}
	if err = l.writeModule(); err == nil {
		l.tool, err = findToolchain(ctx, l.moduleDir(), dir)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close removes everything but the cached programs, the user's messages included.
func (l *Lab) Close() error { return os.RemoveAll(l.dir) }

// GOROOT is the root of the toolchain that builds the harness.
func (l *Lab) GOROOT() string { return l.tool.GOROOT }

func (l *Lab) moduleDir() string { return filepath.Join(l.dir, "module") }

// A run is one Plan being carried out.
type run struct {
	*Lab
	Plan
	rows    []protocol.Row // one for each workload
	runtime protocol.Runtime
}

// Run builds the plan's codecs, checks each on every message, and times them.
// A Lab runs one plan at a time, and one for each format at most.
func (l *Lab) Run(ctx context.Context, plan Plan) (*Result, error) {
	r := &run{Lab: l, Plan: plan, rows: make([]protocol.Row, len(plan.Workloads))}
	r.Workloads = slices.Clone(r.Workloads) // their messages may be converted
	for row := range r.Workloads {
		if err := r.writeRow(row); err != nil {
			return nil, err
		}
	}
	referee, entrants, err := r.build(ctx)
	if err != nil {
		return nil, err
	}
	losses, err := r.typeLosses(ctx, referee)
	if err != nil {
		return nil, err
	}
	if err := r.check(ctx, entrants); err != nil {
		return nil, err
	}
	control, err := r.time(ctx, entrants)
	if err != nil {
		return nil, err
	}
	return r.result(entrants, control, losses), nil
}

func (r *run) writeRow(row int) error {
	w, file := r.Workloads[row], filepath.Join(r.dir, fmt.Sprintf("messages-%d", row))
	r.rows[row] = protocol.Row{Type: w.Type, File: file, Stream: w.Stream}
	return protocol.WriteMessages(file, w.Messages)
}
