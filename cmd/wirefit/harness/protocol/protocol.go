// Package protocol defines the messages between the command and a harness process: one
// gob-encoded [Job] on standard input, then [Greeting] and a stream of [Event] values on
// standard output. Using gob keeps every JSON library cold until its first call is timed.
package protocol

import (
	"encoding/gob"
	"errors"
	"os"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
)

// Greeting precedes the events, since a user's package may print as it starts.
const Greeting = "\x00wirefit events\n"

// CleanupTimeout is how long a process under load may clean up after the command closes its
// input.
const CleanupTimeout = 15 * time.Second

// A Task is what a process does with a row.
type Task int

// The tasks. The first four send an [Output] for each message.
const (
	Generate Task = iota // generate values of the type, as JSON
	Show                 // load each source, and render it as JSON; the codec is not used
	Write                // load each source, and encode it
	Read                 // decode the wire, and render each value as JSON
	Probe                // try an edge value in the fields of the type
	Memory               // measure what decoding and encoding take and keep
	Time                 // measure decoding and encoding
	Copy                 // measure copying each value, as decoding, and the wire, as encoding
	Profile              // take the CPU and heap profiles of decoding, or without a wire of encoding
)

// A Mode is a way of calling a codec.
type Mode string

// The modes.
const (
	Plain    Mode = ""          // a fresh buffer out and a fresh value in
	Handler  Mode = "handler"   // a fresh Encoder and Decoder for each message
	Convert  Mode = "convert"   // from and to the user's type, for a codec that takes another
	Reuse    Mode = "reuse"     // encoding only, into the same buffer each time
	ZeroCopy Mode = "zero-copy" // decoding only, into values that point into the input
	Recycle  Mode = "recycle"   // decoding only, into the memory of the message before
	Stream   Mode = "stream"    // one Encoder and one Decoder for all messages
	Parallel Mode = "parallel"  // Plain, on every core at once
	Refill   Mode = "refill"    // decoding only, into the same value each time
	Trickle  Mode = "trickle"   // decoding only, from a stream that gives [TrickleBytes] at a time
	Get      Mode = "get"       // in place of decoding, finding the value at [Row.Path]
)

// TrickleBytes is the most that one read returns in the mode [Trickle].
const TrickleBytes = 64

// Encodes reports whether the mode has an encoder.
func (m Mode) Encodes() bool {
	return m != ZeroCopy && m != Recycle && m != Refill && m != Trickle && m != Get
}

// Decodes reports whether the mode has a decoder.
func (m Mode) Decodes() bool { return m != Reuse }

// Streams reports whether the messages follow each other in one stream.
func (m Mode) Streams() bool { return m == Stream || m == Trickle }

// DefaultLiveHeap is [Job.LiveHeap] in a standard run.
const DefaultLiveHeap = 8 << 20

// A Collector says when garbage is collected in a timed window.
type Collector string

// The collectors.
const (
	GCOn     Collector = ""       // when the runtime sees fit
	GCOff    Collector = "off"    // only with the clock stopped, after each [Stretch]
	GCForced Collector = "forced" // only after each [Row.Period], with the clock running
)

// Stretch is the bytes allocated under [GCOff] before the clock stops for a collection,
// if the memory cap leaves room for them.
const Stretch = 64 << 20

// CapReached is in the error or the crash message of a process that exceeds [Job.MemoryCap].
const CapReached = "the memory cap was reached"

// A Job is the whole work of one process.
type Job struct {
	Rows     []Row
	Seed     uint64        // orders the messages
	LiveHeap int           // bytes kept alive for the collector to mark
	Window   time.Duration // the least time for which an operation is measured

	GC        Collector
	MemoryCap int64 // bytes; set unless GC is GCOn
}

// A Row is one task on one workload.
type Row struct {
	Task Task
	Mode Mode
	// Outer is applied on top of Mode, as [Handler] is on top of [Recycle].
	Outer Mode
	Type  string // a name from the list of types that the process was built with
	// Sources and Wire name files written by [WriteMessages]: the messages from which
	// values are loaded, and those that the codec decodes. Without one, Time and
	// Memory leave out the operation that needs it.
	Sources, Wire string
	Count         int        // for Generate
	Edge          probe.Edge // for Probe
	JSON          bool       // for Probe: the codec writes JSON
	Path          []any      // for the mode Get: strings and ints
	Period        int        // for GCForced: the messages between two collections
}

// An Event has exactly one field set. For each row of the job, in order, a
// process sends any number of Outputs and then one Done.
type Event struct {
	Output *Output
	Done   *Done
}

// An Output is the outcome for the next message.
type Output struct {
	Data     []byte
	Problem  string // in place of Data: the text of an error or a panic
	Panicked bool
	Aliases  bool // the decoded value points into the input
}

// Done ends a row.
type Done struct {
	Error       string // why the row could not be completed
	Unsupported bool   // the codec cannot take the row's type, or has no such mode
	NoMode      bool   // it is the mode

	Runtime        Runtime
	Outcome        probe.Outcome // after Probe
	Peak, Retained float64       // after Memory: bytes of the process, and of one value
	Decode, Encode *Timing       // after Time
	Profiles       *Profiles     // after Profile
}

// Profiles are in pprof's format. The counts are the runtime's own, over the messages
// that the heap profile covers.
type Profiles struct {
	CPU, Heap     []byte
	Messages      int
	Allocs, Bytes int64
	Tiny          int64 // those of Allocs that joined a block in use, which a profile does not see
}

// Runtime is the setting as the process sees it.
type Runtime struct {
	GOMAXPROCS int
	GOGC       int64 // negative when the collector is off
	GOMEMLIMIT int64
	Engine     string // the implementation that the codec chose, where it has several
}

// A Timing is one window's figures. Times are in nanoseconds, and all but
// FirstCall and Collections are per message.
type Timing struct {
	CPU, Wall     float64
	FirstCall     float64
	Allocs, Bytes float64
	Collections   float64
}

// WriteMessages stores a row's messages in a file that only the user can read.
func WriteMessages(name string, messages [][]byte) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(f).Encode(messages), f.Close())
}

// ReadMessages is the inverse of [WriteMessages]. No name means no messages.
func ReadMessages(name string) ([][]byte, error) {
	if name == "" {
		return nil, nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var messages [][]byte
	err = gob.NewDecoder(f).Decode(&messages)
	return messages, err
}

// RedisConnections is how many commands a client of Redis has in flight, each on its own connection.
const RedisConnections = 16
