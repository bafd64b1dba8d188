// Package drive is what every program of wirefit load has in common: its exchange with the
// command, its messages, and the pacing and timing of its work.
//
// A program is one codec linked with one transport's package, whose function
// Main(codec.Codec, runner.Types) calls [Main].
package drive

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// A Job is the first thing that a process is told.
type Job struct {
	Role          string // one of its transport's roles, such as server or client
	Codec, Format string
	Type          string // a name from the list of types that the process was built with
	Sources       string // a file of [protocol.WriteMessages]
	Seed          uint64
	Cores         int // its GOMAXPROCS
}

// A Session is a process's side of its exchange with the command: gob-encoded values in both
// directions, in an order that the transport defines.
type Session struct {
	Job
	// Work has the codec, and makes fresh values of its type.
	Work runner.Work

	in  *gob.Decoder
	out *gob.Encoder
}

// Receive reads the next value from the command. The error is [io.EOF] when the
// command is done or gone.
func (s *Session) Receive(v any) error { return s.in.Decode(v) }

// Send writes a value to the command.
func (s *Session) Send(v any) error { return s.out.Encode(v) }

// Main runs a transport's body with the standard live heap. The context ends when the command
// closes the input or dies, and the body then has [protocol.CleanupTimeout] to clean up.
func Main(c codec.Codec, types runner.Types, body func(context.Context, *Session) error) {
	signal.Ignore(syscall.SIGPIPE) // it would end the process before it cleans up
	s := &Session{out: gob.NewEncoder(os.Stdout)}
	_, _ = os.Stdout.WriteString(protocol.Greeting) // a failure shows in the first Send
	os.Stdout = os.Stderr                           // a user's method may print

	ctx, orders := watch(os.Stdin)
	s.in = gob.NewDecoder(orders)
	err := s.Receive(&s.Job)
	if err == nil {
		runtime.GOMAXPROCS(s.Cores)
		s.Work = runner.Work{Codec: c, Type: types[s.Type]}
		ballast := runner.NewBallast(protocol.DefaultLiveHeap)
		err = body(ctx, s)
		runtime.KeepAlive(ballast)
	}
	// A bare io.EOF comes from the command; a wrapped one comes from a connection.
	if err != nil && (!errors.Is(err, io.EOF) || errors.Unwrap(err) != nil) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// watch reads ahead in the command's pipe, so that a busy process notices its end.
func watch(pipe io.Reader) (context.Context, io.Reader) {
	ctx, cancel := context.WithCancel(context.Background())
	r, w := io.Pipe()
	chunks := make(chan []byte, 64) // far more than the command sends without waiting for an answer
	go func() {
		for chunk := range chunks {
			_, _ = w.Write(chunk) // r is never closed
		}
		w.Close()
	}()
	go func() {
		for err := error(nil); err == nil; {
			chunk, n := make([]byte, 4<<10), 0
			if n, err = pipe.Read(chunk); n > 0 {
				chunks <- chunk[:n]
			}
		}
		cancel()
		close(chunks)
		time.Sleep(protocol.CleanupTimeout)
		os.Exit(1)
	}()
	return ctx, r
}
