package kafka

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

const (
	// maxBuffered makes a producer wait for the broker well within a slice.
	maxBuffered = 4 << 20
	// usualBatch is franz-go's default limit on the bytes of a batch.
	usualBatch = 1_000_012
	// overhead is more than a batch of one record adds to its value.
	overhead = 128
	// grace is how long after its slice a record may still be sent.
	grace = 200 * time.Millisecond
	// tick is the shortest sleep under a schedule. Waking for each record would cost
	// ten times what sending it does, and the batch lingers anyway.
	tick = time.Millisecond
)

type producer struct {
	*client
	messages *drive.Messages
	batches  atomic.Int64
}

// produce keeps franz-go's defaults for delivery: idempotent, acknowledged by all replicas
// in sync, and lingering.
func produce(ctx context.Context, s *drive.Session, l *client) error {
	messages, err := s.Messages(1)
	if err != nil {
		return err
	}
	p := &producer{client: l, messages: messages}
	compression := kgo.NoCompression()
	if l.Compress {
		compression = kgo.ZstdCompression()
	}
	batch, err := batchBytes(messages.Largest, l.MaxBatch)
	if err != nil {
		return s.Send(broker.Ready{Problem: err.Error()})
	}
	err = l.connect(kgo.DefaultProduceTopic(l.Name), kgo.ProducerBatchCompression(compression), kgo.ProducerBatchMaxBytes(int32(batch)),
		kgo.MaxBufferedBytes(max(maxBuffered, batch)), kgo.ProducerLinger(linger), kgo.WithHooks(p))
	if err != nil {
		return err
	}
	return broker.Serve(ctx, s, broker.Ready{Messages: messages.Len()}, func(ctx context.Context, task broker.Task) (broker.Outcome, error) {
		return l.measure(ctx, s, task, func(ctx context.Context, start time.Time, o *broker.Outcome) error {
			return p.run(ctx, task, start, o)
		})
	})
}

// batchBytes returns the client's usual limit on a batch, raised to hold the largest message
// and lowered to the topic's limit, which is 0 if unknown.
func batchBytes(largest, limit int) (int, error) {
	batch := max(usualBatch, largest+overhead)
	switch {
	case limit == 0:
		return batch, nil
	case largest+overhead > limit:
		return 0, fmt.Errorf("a message of %d bytes and its headers exceed the topic's max.message.bytes, %d", largest, limit)
	}
	return min(batch, limit), nil
}

// OnProduceBatchWritten is a hook of the client.
func (p *producer) OnProduceBatchWritten(kgo.BrokerMetadata, string, int32, kgo.ProduceBatchMetrics) {
	p.batches.Add(1)
}

// run sends the records of a task and the one that closes it, and waits until all are
// acknowledged. One that is refused ends the process.
func (p *producer) run(ctx context.Context, task broker.Task, start time.Time, o *broker.Outcome) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	sending, stop := context.WithCancel(ctx)
	defer stop()
	acknowledged := func(_ *kgo.Record, err error) {
		if err != nil {
			fail(err)
		}
	}
	full := func() bool { return o.Done >= task.MaxRecords || o.Payload >= task.MaxBytes }
	send := func(n int) {
		value, err := p.messages.Encode(task.First + n)
		if err != nil {
			fail(err)
			return
		}
		p.Produce(ctx, &kgo.Record{Key: key(task.ID, uint32(n)), Value: value}, acknowledged)
		if o.Done, o.Payload = o.Done+1, o.Payload+int64(len(value)); full() {
			stop()
		}
	}

	batches := p.batches.Load()
	if task.Rate > 0 {
		defer time.AfterFunc(time.Until(start)+task.Length+grace, stop).Stop()
		drive.Schedule(sending, task.Slice, start, func(n int, due time.Time) {
			o.Lags = append(o.Lags, time.Since(due))
			if send(n); time.Since(start) < task.Offset(n+1) {
				time.Sleep(tick)
			}
		})
		if !full() {
			o.Unsent = task.Count() - o.Done
		}
	} else {
		time.Sleep(time.Until(start))
		defer time.AfterFunc(task.Length, stop).Stop()
		for n := 0; sending.Err() == nil; n++ {
			send(n)
		}
	}
	p.Produce(ctx, closing(task.ID, o.Done), acknowledged)
	if task.Rate > 0 {
		time.Sleep(linger) // so that the last records linger like the others
	}
	if err := p.Flush(ctx); err != nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	o.Batches = int(p.batches.Load() - batches)
	return nil
}
