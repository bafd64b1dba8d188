package load

import (
	"cmp"
	"context"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// headStart gives a producer and a consumer time to receive a schedule before it starts.
const headStart = 5 * time.Millisecond

// A brokerRow is a row's processes, each with one core: a producer and a consumer, or one
// client of Redis.
type brokerRow struct {
	workers
	row   *result.BrokerRow
	setup broker.Setup
	next  int // the message with which the next slice starts
}

func newBrokerRow(row *result.BrokerRow, e entry, setup broker.Setup, timeout time.Duration) *brokerRow {
	c := &brokerRow{row: row, setup: setup}
	c.workers = workers{entry: e, timeout: timeout, onFailure: c.fail}
	return c
}

// A turn is one slice, as each end saw it. A client of Redis is both.
type turn struct{ writer, reader broker.Outcome }

func (c *brokerRow) alive() bool { return c.row.Status.Timed() }

func (c *brokerRow) open(ctx context.Context, r *session) (ok bool) {
	roles := []string{broker.Client}
	if c.row.Via == codecs.Kafka {
		roles = []string{broker.Producer, broker.Consumer}
	}
	for _, role := range roles {
		w, ok := c.start(r, role, 1)
		if !ok {
			return false
		}
		w.Send(c.setup)
	}
	for _, m := range c.started {
		var ready broker.Ready
		if !c.receive(ctx, m, 0, &ready) {
			return false
		}
		c.row.Messages, c.row.Memory = ready.Messages, ready.Memory
	}
	return true
}

// run does one slice, after which the row may have failed.
func (c *brokerRow) run(ctx context.Context, task broker.Task) (t turn) {
	task.First, task.Get = c.next, c.row.Variant == result.RedisGet
	for _, m := range c.started {
		m.Send(task)
	}
	if c.row.Via == codecs.Kafka {
		producer, consumer := c.started[0], c.started[1]
		if !c.receive(ctx, consumer, 0, new(bool)) {
			return t
		}
		start := time.Now().Add(headStart)
		consumer.Send(start)
		producer.Send(start)
		if !c.receive(ctx, producer, 0, &t.writer) || !c.receive(ctx, consumer, 0, &t.reader) {
			return t
		}
	} else {
		if !c.receive(ctx, c.started[0], 0, &t.reader) {
			return t
		}
		t.writer = t.reader
	}

	c.next, c.row.Problem = (c.next+t.writer.Done)%c.row.Messages, cmp.Or(c.row.Problem, t.reader.Problem)
	count(&c.row.Account, c.row.Via, t)
	if t.reader.Done == 0 && t.sent(c.row.Via) > 0 {
		c.fail("a whole round passed without a correct message", t.reader.Problem)
	}
	return t
}

// fail takes the row out of the run, and keeps its counts.
func (c *brokerRow) fail(reason, problem string) {
	if c.alive() {
		c.row.Status, c.row.Reason, c.row.Problem, c.row.Peak, c.row.Steady = result.Failed, reason, problem, nil, nil
	}
	c.close()
}
