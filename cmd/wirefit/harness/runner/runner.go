// Package runner is the body of a harness process. Each codec is linked into a
// program of its own, so that no library's start-up, caches or crashes can
// touch another's figures.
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

// Main does the job on standard input.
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
		holdCap(job.MemoryCap)
	}
	ballast := NewBallast(job.LiveHeap)
	for _, row := range job.Rows {
		done := &protocol.Done{Runtime: setting(c)}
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

	ordered  bool // the messages are a stream
	parallel bool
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
	return w.In(row.Mode)
}

func (w Work) do(job protocol.Job, row protocol.Row, done *protocol.Done, emit func(protocol.Output)) (err error) {
	m := method{least: job.Window, threads: 1, collector: job.GC, period: row.Period}
	switch row.Task {
	case protocol.Generate:
		messages, err := probe.Generate(w.New, row.Count, job.Seed)
		for _, message := range messages {
			emit(protocol.Output{Data: message})
		}
		return err
	case protocol.Show:
		return step(w.show).each(w.Sources, emit)
	case protocol.Write:
		if !row.Mode.Streams() { // where a trial would become part of the stream
			if err := w.takesType(); err != nil {
				return err
			}
		}
		return step(w.Write).each(w.Sources, emit)
	case protocol.Read:
		return step(w.Read).each(w.Wire, emit)
	case protocol.Probe:
		done.Outcome = w.probe(row)
	case protocol.Memory:
		done.Peak, done.Retained, err = w.memory()
	case protocol.Time:
		done.Decode, done.Encode, err = w.time(job.Seed, m)
	case protocol.Copy:
		done.Decode, done.Encode, err = w.timeCopies(job.Seed, m)
	case protocol.Profile:
		done.Profiles, err = w.profile(job.Seed, m)
	}
	return err
}

func setting(c codec.Codec) protocol.Runtime {
	gc := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(gc)
	return protocol.Runtime{
		GOMAXPROCS: runtime.GOMAXPROCS(0),
		GOGC:       int64(gc[0].Value.Uint64()),
		GOMEMLIMIT: int64(gc[1].Value.Uint64()),
		Engine:     c.Engine,
	}
}
