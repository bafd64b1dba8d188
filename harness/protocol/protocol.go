// Package protocol is what the command and a harness process say to each
// other: one gob-encoded [Job] on standard input, then a stream of [Event]
// values on standard output. Gob keeps every JSON library cold until its first
// call is timed.
package protocol

import (
	"encoding/gob"
	"errors"
	"os"
	"time"
)

// A Task is what a process does with each row of its job.
type Task int

const (
	// Reference reports what the referee makes of messages in JSON, and in a binary
	// format also the bytes that it writes for them.
	Reference Task = iota
	// Check reports the messages on which the codec differs from the referee.
	Check
	// Time measures decoding and encoding.
	Time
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
	Stream   Mode = "stream"    // one Encoder and one Decoder for all messages
	Parallel Mode = "parallel"  // Plain, on every core at once
)

// DefaultLiveHeap is [Job.LiveHeap] in a standard run.
const DefaultLiveHeap = 8 << 20

// A Job is the whole work of one process.
type Job struct {
	Task     Task
	Rows     []Row
	Seed     uint64        // orders the messages
	LiveHeap int           // bytes kept alive for the collector to mark
	Window   time.Duration // the least time for which an operation is measured
}

// A Row is one workload.
type Row struct {
	Type   string // a name from the list of types that the process was built with
	File   string // written by [WriteMessages]
	Stream bool   // a fresh Encoder and Decoder for each message
}

// An Event has exactly one field set. For each row of the job, in order, a
// process sends any number of Outputs and then one Done.
type Event struct {
	Output *Output
	Done   *Done
}

// An Output is a message after it was decoded and encoded again. A binary
// message is rendered as JSON.
type Output struct {
	Message   int    // its index in the row
	Operation string // "decode" or "encode": the half that the codec under test did
	JSON      []byte
	Reference []byte // the result when the referee does both halves
	Wire      []byte // after Reference, the message in a binary format
}

// Done ends a row.
type Done struct {
	Error       string // why the row could not be completed
	Message     int    // the index of the message behind Error, or -1
	Unsupported bool   // the codec cannot take the row's type at all

	Runtime        Runtime
	EncodedBytes   int64  // over all messages, after Check
	Decode, Encode Timing // after Time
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

// ReadMessages is the inverse of [WriteMessages].
func ReadMessages(name string) ([][]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var messages [][]byte
	err = gob.NewDecoder(f).Decode(&messages)
	return messages, err
}
