// Package kafka is the producer and the consumer of wirefit load, on franz-go. They use
// the one partition of a topic that the owner made, and no consumer group.
package kafka

import (
	"context"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

const (
	pause  = 50 * time.Millisecond // between two tries
	linger = 10 * time.Millisecond // franz-go's default
)

// Main runs the role that the command asks for.
func Main(c codec.Codec, types runner.Types) {
	drive.Main(c, types, func(ctx context.Context, s *drive.Session) error {
		var setup broker.Setup
		if err := s.Receive(&setup); err != nil {
			return err
		}
		l := newClient(setup)
		switch s.Role {
		case broker.Producer:
			return produce(ctx, s, l)
		case broker.Consumer:
			return consume(ctx, s, l)
		}
		t, err := newTopic(l)
		if err != nil {
			return err
		}
		return broker.Manage(ctx, s, l.Server, t)
	})
}

// A client connects only to the user's addresses, and counts its bytes.
type client struct {
	broker.Setup
	*kgo.Client
	dialer *broker.Dialer
}

func newClient(setup broker.Setup) *client {
	return &client{Setup: setup, dialer: broker.NewDialer(setup.Server)}
}

func (l *client) connect(options ...kgo.Opt) (err error) {
	l.Client, err = kgo.NewClient(append(options, kgo.SASL(mechanisms(l.Server)...),
		kgo.SeedBrokers(l.Server.Addrs...), kgo.Dialer(l.dialer.Dial), kgo.ClientID("wirefit-load"), kgo.DisableClientMetrics(),
		kgo.RetryBackoffFn(func(int) time.Duration { return pause }), kgo.MetadataMinAge(pause),
	)...)
	return err
}

// mechanisms has only the one that the user named, so that no broker can talk the client
// down to sending the password itself.
func mechanisms(s broker.Server) []sasl.Mechanism {
	switch hashed := (scram.Auth{User: s.User, Pass: s.Password}); s.SASL {
	case broker.Plain:
		return []sasl.Mechanism{plain.Auth{User: s.User, Pass: s.Password}.AsMechanism()}
	case broker.ScramSHA256:
		return []sasl.Mechanism{hashed.AsSha256Mechanism()}
	case broker.ScramSHA512:
		return []sasl.Mechanism{hashed.AsSha512Mechanism()}
	}
	return nil
}

// cause replaces a timeout with the dial error behind it, if any. The client retries a dial
// until the timeout.
func (l *client) cause(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	if dial := l.dialer.TakeError(); dial != nil {
		return dial
	}
	return fmt.Errorf("no answer in %s", broker.Timeout)
}

// measure receives the task's start time, does the work, and records its CPU time and bytes.
func (l *client) measure(ctx context.Context, s *drive.Session, task broker.Task, work func(ctx context.Context, start time.Time, o *broker.Outcome) error) (broker.Outcome, error) {
	var start time.Time
	if err := s.Receive(&start); err != nil {
		return broker.Outcome{}, err
	}
	start = time.Now().Add(time.Until(start)) // on this process's monotonic clock
	ctx, cancel := context.WithDeadline(ctx, start.Add(task.Length+task.Timeout))
	defer cancel()
	var o broker.Outcome
	before := l.dialer.Usage()
	if err := work(ctx, start, &o); err != nil {
		return o, l.cause(ctx, err)
	}
	used := l.dialer.Usage().Since(before)
	o.Elapsed, o.CPU, o.Wire = time.Since(start), used.CPU, used.Sent+used.Received
	if task.Rate > 0 { // the last batch's linger time counts as latency, not as lost throughput
		o.Elapsed = max(o.Elapsed-linger, task.Offset(o.Done))
	}
	return o, nil
}
