package kafka

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// A record's key is the ID of its task and its number in that, from which both the
// message and the time at which it was due follow.
func key(task, n uint32) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(task)<<32|uint64(n))
}

// last is the number of the record that closes a task.
const last = math.MaxUint32

// closing returns the record that says how many came before it.
func closing(task uint32, count int) *kgo.Record {
	return &kgo.Record{Key: key(task, last), Value: binary.BigEndian.AppendUint32(nil, uint32(count))}
}

// A tracker accounts for the records of one task. Each that arrives is done, wrong or
// duplicated, and each that was sent and did not arrive is missing.
type tracker struct {
	task    broker.Task
	start   time.Time
	outcome *broker.Outcome
	take    func(n int, value []byte) error

	arrived []bool
	highest int
	closed  bool
}

func newTracker(task broker.Task, start time.Time, o *broker.Outcome, take func(n int, value []byte) error) *tracker {
	return &tracker{task: task, start: start, outcome: o, take: take, arrived: make([]bool, task.MaxRecords)}
}

func (l *tracker) add(r *kgo.Record) {
	o := l.outcome
	if len(r.Key) != 8 || binary.BigEndian.Uint32(r.Key) != l.task.ID {
		o.Wrong++
		return
	}
	number := binary.BigEndian.Uint32(r.Key[4:])
	if number == last && len(r.Value) == 4 && !l.closed {
		l.close(int(min(binary.BigEndian.Uint32(r.Value), uint32(len(l.arrived)))))
		return
	}
	if number >= uint32(len(l.arrived)) {
		o.Wrong++
		return
	}

	n := int(number)
	again := l.arrived[n]
	if !again && n < l.highest {
		o.Disordered++
	}
	l.arrived[n], l.highest = true, max(l.highest, n)
	switch {
	case l.take(n, r.Value) != nil:
		o.Wrong++
	case again:
		o.Duplicated++
	default:
		o.Done++
		if l.task.Rate > 0 {
			o.Latencies = append(o.Latencies, time.Since(l.start)-l.task.Offset(n))
		}
	}
}

func (l *tracker) close(sent int) {
	l.closed = true
	for n, arrived := range l.arrived {
		switch {
		case n < sent && !arrived:
			l.outcome.Missing++
		case n >= sent && arrived:
			l.outcome.Wrong++
		}
	}
}
