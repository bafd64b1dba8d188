// Package runner is the body of a harness process: it checks, times and profiles one
// codec. Each codec is linked into its own program, so that one library's start-up, caches
// or crashes cannot affect another's results.
package runner

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/metrics"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// Main reads a [protocol.Job] from standard input, runs it, and writes the events to
// standard output.
func Main(c codec.Codec, types Types) {
	var job protocol.Job
	exitOn(gob.NewDecoder(os.Stdin).Decode(&job))
	go func() {
		// The command holds the pipe open, so this process cannot outlive it.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	_, err := os.Stdout.WriteString(protocol.Greeting)
	exitOn(err)
	events := gob.NewEncoder(os.Stdout)
	send := func(e protocol.Event) { exitOn(events.Encode(e)) }
	os.Stdout = os.Stderr // a user's method may print

	runtime.MemProfileRate = 0 // linking the profiler turned sampling on
	if job.MemoryCap > 0 {
		enforceMemoryCap(job.MemoryCap)
	}
	ballast := NewBallast(job.LiveHeap)
	for _, row := range job.Rows {
		done := &protocol.Done{Runtime: runtimeSettings(c)}
		w, err := Open(c, types, row)
		if err == nil {
			err = w.do(job, row, done, func(o protocol.Output) { send(protocol.Event{Output: &o}) })
		}
		if err != nil {
			done.Error, done.Unsupported = err.Error(), errors.Is(err, errors.ErrUnsupported)
			done.NoMode = errors.Is(err, errNoMode)
		}
		send(protocol.Event{Done: done})
	}
	runtime.KeepAlive(ballast)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Work is one codec on one workload.
type Work struct {
	Codec codec.Codec
	Type
	Sources [][]byte // of the values that are encoded
	Wire    [][]byte // the messages that are decoded

	ordered  bool // the messages form a stream, so they are not shuffled
	parallel bool
	recycles bool // each value takes the memory of the one before
}

// Open returns the work that a row describes.
func Open(c codec.Codec, types Types, row protocol.Row) (w Work, err error) {
	w = Work{Codec: c, Type: types[row.Type]}
	if w.New == nil {
		return w, errors.ErrUnsupported
	}
	if w.Sources, err = protocol.ReadMessages(row.Sources); err != nil {
		return w, err
	}
	if row.Wire == row.Sources {
		w.Wire = w.Sources
	} else if w.Wire, err = protocol.ReadMessages(row.Wire); err != nil {
		return w, err
	}
	if row.Mode == protocol.Get {
		return w.getting(row.Path)
	}
	if w, err = w.In(row.Mode); err != nil {
		return w, err
	}
	return w.In(row.Outer)
}

func (w Work) do(job protocol.Job, row protocol.Row, done *protocol.Done, emit func(protocol.Output)) (err error) {
	tm := timer{minTime: job.Window, threads: 1, collector: job.GC, period: row.Period}
	switch row.Task {
	case protocol.Generate:
		messages, err := probe.Generate(w.New, row.Count, job.Seed)
		for _, message := range messages {
			emit(protocol.Output{Data: message})
		}
		return err
	case protocol.Show:
		return checkFunc(w.show).each(w.Sources, emit)
	case protocol.Write:
		if !row.Mode.Streams() { // in a stream, the check's output would corrupt the stream
			if err := w.checkTypeSupported(); err != nil {
				return err
			}
		}
		return checkFunc(w.Write).each(w.Sources, emit)
	case protocol.Read:
		if w.recycles {
			w.decodeAll()
		}
		return checkFunc(w.Read).each(w.Wire, emit)
	case protocol.Probe:
		done.Outcome = w.probe(row)
	case protocol.Memory:
		done.Peak, done.Retained, err = w.memory()
	case protocol.Time:
		done.Decode, done.Encode, err = w.time(job.Seed, tm)
	case protocol.Copy:
		done.Decode, done.Encode, err = w.timeCopies(job.Seed, tm)
	case protocol.Profile:
		done.Profiles, err = w.profile(job.Seed, tm)
	}
	return err
}

func runtimeSettings(c codec.Codec) protocol.Runtime {
	gc := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(gc)
	return protocol.Runtime{
		GOMAXPROCS: runtime.GOMAXPROCS(0),
		GOGC:       int64(gc[0].Value.Uint64()),
		GOMEMLIMIT: int64(gc[1].Value.Uint64()),
		Engine:     c.Engine,
	}
}
