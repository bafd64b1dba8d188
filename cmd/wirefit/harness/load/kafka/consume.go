package kafka

import (
	"context"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

// consume makes a client for each task, so that it fetches nothing while other rows
// have their turn on the partition.
func consume(ctx context.Context, s *drive.Session, l *client) error {
	messages, err := s.Messages(1)
	if err != nil {
		return err
	}
	return broker.Serve(ctx, s, broker.Ready{Messages: messages.Len()}, func(ctx context.Context, task broker.Task) (broker.Outcome, error) {
		if err := l.listen(ctx); err != nil {
			return broker.Outcome{}, err
		}
		defer l.Close()
		if err := s.Send(true); err != nil {
			return broker.Outcome{}, err
		}
		take := func(n int, value []byte) error { return broker.Take(messages, task.First+n, value) }
		return l.measure(ctx, s, task, func(ctx context.Context, start time.Time, o *broker.Outcome) error {
			return l.read(ctx, newTracker(task, start, o, take))
		})
	})
}

// listen returns when a fetch is waiting at the end of the topic.
func (l *client) listen(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout)
	defer cancel()
	fetching := make(chan struct{})
	// A fetch session would stay in the broker's cache.
	if err := l.connect(kgo.DisableFetchSessions(), kgo.WithHooks(onFetch(sync.OnceFunc(func() { close(fetching) })))); err != nil {
		return err
	}
	end, err := l.end(ctx)
	if err != nil {
		return err
	}
	l.AddConsumePartitions(map[string]map[int32]kgo.Offset{l.Name: {0: kgo.NewOffset().At(end)}})
	select {
	case <-fetching:
		return nil
	case <-ctx.Done():
		return l.cause(ctx, ctx.Err())
	}
}

// onFetch is a hook of the client.
type onFetch func()

func (f onFetch) OnBrokerWrite(_ kgo.BrokerMetadata, key int16, _ int, _, _ time.Duration, err error) {
	if key == kmsg.Fetch.Int16() && err == nil {
		f()
	}
}

// read adds records until the one that closes the task.
func (l *client) read(ctx context.Context, records *tracker) error {
	for !records.closed {
		fetches := l.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		fetches.EachRecord(records.add)
	}
	return nil
}
