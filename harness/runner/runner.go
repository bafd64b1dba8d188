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

	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/harness/protocol"
)

// Types are those that a process can measure, by the names that rows give.
type Types map[string]Type

// A Type is the Go type of a row's messages.
type Type struct {
	New     func() any     // returns a pointer to a fresh value
	Referee *codec.Referee // nil for JSON, whose referee is encoding/json
}

// Main does the job on standard input.
func Main(c codec.Codec, types Types) {
	var job protocol.Job
	exitOn(gob.NewDecoder(os.Stdin).Decode(&job))
	go func() {
		// The command holds the pipe open, so this process cannot outlive it.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	events := gob.NewEncoder(os.Stdout)
	send := func(e protocol.Event) { exitOn(events.Encode(e)) }

	ballast := NewBallast(job.LiveHeap)
	for _, row := range job.Rows {
		messages, err := protocol.ReadMessages(row.File)
		exitOn(err)
		w := Work{Codec: c, Type: types[row.Type], Messages: messages}
		if row.Stream {
			w.Codec = c.Streaming()
		}
		send(protocol.Event{Done: w.do(job, func(o protocol.Output) { send(protocol.Event{Output: &o}) })})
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
	Messages [][]byte // in the codec's format
}

func (w Work) do(job protocol.Job, emit func(protocol.Output)) *protocol.Done {
	done := &protocol.Done{Message: -1, Runtime: setting(w.Codec)}
	var err error
	switch task := job.Task; {
	case w.New == nil:
		err = errors.ErrUnsupported
	case task == protocol.Reference:
		err = w.reference(emit)
	case task == protocol.Check:
		done.EncodedBytes, err = w.Check(emit)
	case task == protocol.Time:
		done.Decode, done.Encode, err = w.time(job.Seed, job.Window)
	}
	if err != nil {
		done.Error = err.Error()
		done.Unsupported = errors.Is(err, errors.ErrUnsupported)
		if m, ok := errors.AsType[*messageError](err); ok {
			done.Message = m.index
		}
	}
	return done
}

// A messageError ties a codec's refusal to the message that caused it.
type messageError struct {
	index int
	error
}

func (e *messageError) Unwrap() error { return e.error }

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
