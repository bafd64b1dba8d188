// Package echo is the service that wirefit load calls over HTTP, gRPC and Connect. The client
// encodes a message; the server decodes it into a fresh value and encodes that as its
// response; the client decodes and checks the response.
//
// A [Server] sends its address, and then answers each bool with its [drive.Usage].
// A [Client] takes that address, sends a [Ready], and then answers each [drive.Slice]
// with a [drive.Tally].
package echo

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// The roles.
const (
	Server = "server"
	Client = "client"
)

const (
	// MaxBytes is the largest message that a server or a client takes.
	MaxBytes = 1<<31 - 1
	// MaxInFlight is the number of requests under way beyond which the next one waits.
	MaxInFlight = 64
	// maxBytesInFlight lowers that number for large messages.
	maxBytesInFlight = 16 << 20
	// Timeout is how long a request may take, alone or beyond the end of its slice.
	Timeout = 10 * time.Second
)

// A Transport carries the calls.
type Transport struct {
	// Serve answers calls until the listener is closed.
	Serve func(l net.Listener, job drive.Job, work runner.Work) error
	// Dial returns a Call that is safe for concurrent use.
	Dial func(address string, job drive.Job, work runner.Work) (Call, error)
}

// A Call sends a value and decodes the response into a fresh one. It first shows
// the response's bytes to check, and returns that function's error as it is.
type Call func(ctx context.Context, request any, check func(response []byte) error) error

// Ready is a client's report on sending each message once, with a full check.
type Ready struct {
	Messages, InFlight int
	Tally              drive.Tally
}

// Main runs the role that the command asks for.
func (t Transport) Main(c codec.Codec, types runner.Types) {
	drive.Main(c, types, func(ctx context.Context, s *drive.Session) error {
		if s.Role == Server {
			return t.server(s)
		}
		return t.client(ctx, s)
	})
}

func (t Transport) server(s *drive.Session) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var meter drive.Meter
	ended := make(chan error, 2)
	go func() { ended <- fmt.Errorf("serving: %w", t.Serve(meter.Listener(listener), s.Job, s.Work)) }()
	go func() {
		err := s.Send(listener.Addr().String())
		for err == nil {
			if err = s.Receive(new(bool)); err == nil {
				err = s.Send(meter.Usage())
			}
		}
		ended <- err
	}()
	return <-ended
}

func (t Transport) client(ctx context.Context, s *drive.Session) error {
	var address string
	if err := s.Receive(&address); err != nil {
		return err
	}
	messages, err := s.Messages(2)
	if err != nil {
		return err
	}
	call, err := t.Dial(address, s.Job, s.Work)
	if err != nil {
		return err
	}
	caller := NewCaller(call, messages)
	err = s.Send(caller.Verify(ctx, Timeout))
	for err == nil {
		var slice drive.Slice
		if err = s.Receive(&slice); err == nil {
			err = s.Send(caller.Run(ctx, slice))
		}
	}
	return err
}

// A Caller sends messages in turn, and checks every response.
type Caller struct {
	call     Call
	messages *drive.Messages
	inFlight int

	// The messages with which the next slices start. Those with a rate keep their own
	// count, so that rows at one rate send the same messages whatever their peaks were.
	nextPaced, nextFlatOut int
}

// NewCaller returns a Caller that starts with the first message.
func NewCaller(call Call, messages *drive.Messages) *Caller {
	inFlight := min(max(maxBytesInFlight/max(messages.Largest, 1), 2), MaxInFlight)
	return &Caller{call: call, messages: messages, inFlight: inFlight}
}

func (c *Caller) send(ctx context.Context, n int, check func(int, []byte) error) error {
	return c.call(ctx, c.messages.Value(n), func(response []byte) error { return check(n, response) })
}

// Verify sends each message once, and checks the meaning of each response. It gives up
// after a request that outlasts its timeout.
func (c *Caller) Verify(ctx context.Context, timeout time.Duration) Ready {
	ready := Ready{Messages: c.messages.Len(), InFlight: c.inFlight}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for n := 0; n < ready.Messages && ctx.Err() == nil; n++ {
		now, watchdog := time.Now(), time.AfterFunc(timeout, cancel)
		ready.Tally.Record(now, now, drive.ExplainTimeout(ctx, c.send(ctx, n, c.messages.CheckFully)))
		watchdog.Stop()
	}
	return ready
}

// Run does a slice of calls.
func (c *Caller) Run(ctx context.Context, slice drive.Slice) drive.Tally {
	next := &c.nextFlatOut
	if slice.Rate > 0 {
		next = &c.nextPaced
	}
	t := drive.Run(ctx, slice, c.inFlight, func(ctx context.Context, n int) error {
		return c.send(ctx, *next+n, c.messages.Check)
	})
	*next = (*next + t.Done) % c.messages.Len()
	return t
}
