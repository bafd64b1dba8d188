package kafka

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

const (
	// mostBuffered makes a producer wait for the broker well within a slice.
	mostBuffered = 4 << 20
	// grace is how long after its slice a record may still be sent.
	grace = 200 * time.Millisecond
	// tick is the shortest sleep under a schedule. Waking for each record would cost
	// ten times what sending it does, and the batch lingers anyway.
	tick = time.Millisecond
)

type producer struct {
	*link
	messages *drive.Messages
	batches  atomic.Int64
}

// produce keeps franz-go's defaults for delivery: idempotent, acknowledged by all replicas
// in sync, and lingering.
func produce(ctx context.Context, s *drive.Session, l *link) error {
	messages, err := s.Messages(1)
	if err != nil {
		return err
	}
	p := &producer{link: l, messages: messages}
	compression := kgo.NoCompression()
	if l.Compress {
		compression = kgo.ZstdCompression()
	}
	err = l.connect(kgo.DefaultProduceTopic(l.Name), kgo.ProducerBatchCompression(compression),
		kgo.MaxBufferedBytes(mostBuffered), kgo.ProducerLinger(linger), kgo.WithHooks(p))
	if err != nil {
		return err
	}
	return broker.Serve(ctx, s, broker.Ready{Messages: messages.Len()}, func(ctx context.Context, order broker.Order) (broker.Outcome, error) {
		return l.measure(ctx, s, order, func(ctx context.Context, start time.Time, o *broker.Outcome) error {
			return p.run(ctx, order, start, o)
		})
	})
}

// OnProduceBatchWritten is a hook of the client.
func (p *producer) OnProduceBatchWritten(kgo.BrokerMetadata, string, int32, kgo.ProduceBatchMetrics) {
	p.batches.Add(1)
}

// run sends the records of an order and the one that closes it, and waits until all are
// acknowledged. One that is refused ends the process.
func (p *producer) run(ctx context.Context, order broker.Order, start time.Time, o *broker.Outcome) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	sending, stop := context.WithCancel(ctx)
	defer stop()
	acknowledged := func(_ *kgo.Record, err error) {
		if err != nil {
			fail(err)
		}
	}
	full := func() bool { return o.Done >= order.MostRecords || o.Payload >= order.MostBytes }
	send := func(n int) {
		value, err := p.messages.Encode(order.First + n)
		if err != nil {
			fail(err)
			return
		}
		p.Produce(ctx, &kgo.Record{Key: key(order.ID, uint32(n)), Value: value}, acknowledged)
		if o.Done, o.Payload = o.Done+1, o.Payload+int64(len(value)); full() {
			stop()
		}
	}

	batches := p.batches.Load()
	if order.Rate > 0 {
		defer time.AfterFunc(time.Until(start)+order.Length+grace, stop).Stop()
		drive.Schedule(sending, order.Slice, start, func(n int, due time.Time) {
			o.Lags = append(o.Lags, time.Since(due))
			if send(n); time.Since(start) < order.Offset(n+1) {
				time.Sleep(tick)
			}
		})
		if !full() {
			o.Unsent = order.Count() - o.Done
		}
	} else {
		time.Sleep(time.Until(start))
		defer time.AfterFunc(order.Length, stop).Stop()
		for n := 0; sending.Err() == nil; n++ {
			send(n)
		}
	}
	p.Produce(ctx, closing(order.ID, o.Done), acknowledged)
	if order.Rate > 0 {
		time.Sleep(linger) // or the last records would be spared it
	}
	if err := p.Flush(ctx); err != nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	o.Batches = int(p.batches.Load() - batches)
	return nil
}
