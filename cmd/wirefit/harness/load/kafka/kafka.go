// Package kafka is the producer and the consumer of wirefit load, on franz-go. They use
// the one partition of a topic that the keeper made, and no consumer group.
package kafka

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

const (
	pause  = 50 * time.Millisecond // between two tries
	linger = 10 * time.Millisecond // franz-go's default
)

// Main plays the role that the command asks for.
func Main(c codec.Codec, types runner.Types) {
	drive.Main(c, types, func(ctx context.Context, s *drive.Session) error {
		l := new(link)
		if err := s.Receive(&l.Setup); err != nil {
			return err
		}
		switch s.Role {
		case broker.Producer:
			return produce(ctx, s, l)
		case broker.Consumer:
			return consume(ctx, s, l)
		}
		if err := l.connect(); err != nil {
			return err
		}
		return broker.Keep(ctx, s, l.Server, topic{l})
	})
}

// A link is a client that reaches only the user's addresses, and counts its bytes.
type link struct {
	broker.Setup
	*kgo.Client
	meter     drive.Meter
	dialError atomic.Pointer[error] // the latest
}

func (l *link) connect(options ...kgo.Opt) (err error) {
	l.Client, err = kgo.NewClient(append(options,
		kgo.SeedBrokers(l.Server.Addrs...), kgo.Dialer(l.dial), kgo.ClientID("wirefit-load"), kgo.DisableClientMetrics(),
		kgo.RetryBackoffFn(func(int) time.Duration { return pause }), kgo.MetadataMinAge(pause),
	)...)
	return err
}

func (l *link) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := l.Server.Dial(ctx, network, addr)
	if err != nil {
		l.dialError.Store(&err)
		return nil, err
	}
	return l.meter.Conn(conn), nil
}

// cause looks behind a timeout, since the client keeps dialling until then.
func (l *link) cause(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	if dial := l.dialError.Load(); dial != nil {
		return *dial
	}
	return fmt.Errorf("no answer in %s", broker.Patience)
}

// measure waits to hear when the order starts, and fills in what the process spends on it.
func (l *link) measure(ctx context.Context, s *drive.Session, order broker.Order, work func(ctx context.Context, start time.Time, o *broker.Outcome) error) (broker.Outcome, error) {
	var start time.Time
	if err := s.Receive(&start); err != nil {
		return broker.Outcome{}, err
	}
	start = time.Now().Add(time.Until(start)) // on this process's monotonic clock
	ctx, cancel := context.WithDeadline(ctx, start.Add(order.Length+order.Patience))
	defer cancel()
	var o broker.Outcome
	before := l.meter.Usage()
	if err := work(ctx, start, &o); err != nil {
		return o, l.cause(ctx, err)
	}
	used := l.meter.Usage().Since(before)
	o.Elapsed, o.CPU, o.Wire = time.Since(start), used.CPU, used.Sent+used.Received
	if order.Rate > 0 { // the lingering of the last batch is latency, and no loss of throughput
		o.Elapsed = max(o.Elapsed-linger, order.Offset(o.Done))
	}
	return o, nil
}
