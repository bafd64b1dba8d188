package load

import (
	"cmp"
	"context"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// headStart lets a producer and a consumer both hear of a schedule before it starts.
const headStart = 5 * time.Millisecond

// A crew is a row's processes: a producer and a consumer, or one client of Redis. Each
// has one core, lives for the whole run, and is idle while other rows have their turn.
type crew struct {
	row      *result.BrokerRow
	entry    entry
	setup    broker.Setup
	patience time.Duration // with a silent process
	members  []member
	next     int // the message with which the next slice starts
}

type member struct {
	*process.Child
	role string
}

// A turn is one slice, as each end saw it. A client of Redis is both.
type turn struct{ writer, reader broker.Outcome }

func (c *crew) alive() bool { return c.row.Status.Timed() }

func (c *crew) open(ctx context.Context, r *rig) (ok bool) {
	roles := []string{broker.Client}
	if c.row.Via == codecs.Kafka {
		roles = []string{broker.Producer, broker.Consumer}
	}
	for _, role := range roles {
		p, err := r.start(c.entry, role, 1)
		if err != nil {
			c.fail(err.Error(), "")
			return false
		}
		p.Send(c.setup)
		c.members = append(c.members, member{p, role})
	}
	for _, m := range c.members {
		var ready broker.Ready
		if !c.receive(ctx, m, &ready) {
			return false
		}
		c.row.Messages, c.row.Memory = ready.Messages, ready.Memory
	}
	return true
}

// run does one slice, after which the row may have failed.
func (c *crew) run(ctx context.Context, order broker.Order) (t turn) {
	order.First, order.Get = c.next, c.row.Variant == result.RedisGet
	for _, m := range c.members {
		m.Send(order)
	}
	if c.row.Via == codecs.Kafka {
		producer, consumer := c.members[0], c.members[1]
		if !c.receive(ctx, consumer, new(bool)) {
			return t
		}
		start := time.Now().Add(headStart)
		consumer.Send(start)
		producer.Send(start)
		if !c.receive(ctx, producer, &t.writer) || !c.receive(ctx, consumer, &t.reader) {
			return t
		}
	} else {
		if !c.receive(ctx, c.members[0], &t.reader) {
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

func (c *crew) receive(ctx context.Context, from member, v any) bool {
	err := from.Receive(ctx, c.patience, v)
	if err != nil {
		c.fail("the "+from.role+" failed", err.Error())
	}
	return err == nil
}

// fail takes the row out of the run. Its account stays.
func (c *crew) fail(reason, problem string) {
	if c.alive() {
		c.row.Status, c.row.Reason, c.row.Problem, c.row.Peak, c.row.Steady = result.Failed, reason, problem, nil, nil
	}
	c.close()
}

func (c *crew) close() {
	for _, m := range c.members {
		_ = m.Close() // only the keeper has anything to clean up
	}
}
