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
	r := &brokerRow{row: row, setup: setup}
	r.workers = workers{entry: e, timeout: timeout, onFailure: r.fail}
	return r
}

// A turn is one slice, as each end saw it. A client of Redis is both.
type turn struct{ writer, reader broker.Outcome }

func (r *brokerRow) alive() bool { return r.row.Status.Timed() }

func (r *brokerRow) open(ctx context.Context, s *session) (ok bool) {
	roles := []string{broker.Client}
	if r.row.Via == codecs.Kafka {
		roles = []string{broker.Producer, broker.Consumer}
	}
	for _, role := range roles {
		w, ok := r.start(s, role, 1)
		if !ok {
			return false
		}
		w.Send(r.setup)
	}
	for _, m := range r.started {
		var ready broker.Ready
		if !r.receive(ctx, m, 0, &ready) {
			return false
		}
		if ready.Problem != "" {
			r.fail(ready.Problem, "")
			return false
		}
		r.row.Messages, r.row.Memory = ready.Messages, ready.Memory
	}
	return true
}

// run does one slice, after which the row may have failed.
func (r *brokerRow) run(ctx context.Context, task broker.Task) (t turn) {
	task.First, task.Get = r.next, r.row.Variant == result.RedisGet
	for _, m := range r.started {
		m.Send(task)
	}
	if r.row.Via == codecs.Kafka {
		producer, consumer := r.started[0], r.started[1]
		if !r.receive(ctx, consumer, 0, new(bool)) {
			return t
		}
		start := time.Now().Add(headStart)
		consumer.Send(start)
		producer.Send(start)
		if !r.receive(ctx, producer, 0, &t.writer) || !r.receive(ctx, consumer, 0, &t.reader) {
			return t
		}
	} else {
		if !r.receive(ctx, r.started[0], 0, &t.reader) {
			return t
		}
		t.writer = t.reader
	}

	r.next, r.row.Problem = (r.next+t.writer.Done)%r.row.Messages, cmp.Or(r.row.Problem, t.reader.Problem)
	count(&r.row.Counts, r.row.Via, t)
	if t.reader.Done == 0 && t.sent(r.row.Via) > 0 {
		r.fail("a whole round passed without a correct message", t.reader.Problem)
	}
	return t
}

// fail takes the row out of the run, and keeps its counts.
func (r *brokerRow) fail(reason, problem string) {
	if r.alive() {
		r.row.Status, r.row.Reason, r.row.Problem, r.row.Peak, r.row.Steady = result.Failed, reason, problem, nil, nil
	}
	r.close()
}
