package kafka

import (
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

const id = 7

func record(n uint32) *kgo.Record { return &kgo.Record{Key: key(id, n), Value: []byte{byte(n)}} }

func account(task broker.Task, start time.Time, sent int, records ...*kgo.Record) (o broker.Outcome) {
	task.ID, task.MaxRecords = id, 10
	tracker := newTracker(task, start, &o, func(n int, value []byte) error {
		if int(value[0]) != n {
			return drive.ErrWrong
		}
		return nil
	})
	for _, r := range append(records, closing(id, sent)) {
		tracker.add(r)
	}
	return o
}

func TestTracker(t *testing.T) {
	type counts struct{ done, missing, duplicated, disordered, wrong int }
	a, b, c := record(0), record(1), record(2)
	damaged := &kgo.Record{Key: b.Key, Value: []byte{9}}
	for name, tt := range map[string]struct {
		records []*kgo.Record
		want    counts
	}{
		"all":              {[]*kgo.Record{a, b, c}, counts{done: 3}},
		"none":             {nil, counts{missing: 3}},
		"a gap":            {[]*kgo.Record{a, c}, counts{done: 2, missing: 1}},
		"no last":          {[]*kgo.Record{a, b}, counts{done: 2, missing: 1}},
		"twice":            {[]*kgo.Record{a, b, c, a}, counts{done: 3, duplicated: 1}},
		"one for another":  {[]*kgo.Record{a, a, c}, counts{done: 2, duplicated: 1, missing: 1}},
		"swapped":          {[]*kgo.Record{a, c, b}, counts{done: 3, disordered: 1}},
		"damaged":          {[]*kgo.Record{a, damaged, c}, counts{done: 2, wrong: 1}},
		"a damaged copy":   {[]*kgo.Record{a, b, damaged, c}, counts{done: 3, wrong: 1}},
		"no key":           {[]*kgo.Record{a, b, {}, c}, counts{done: 3, wrong: 1}},
		"another task's":   {[]*kgo.Record{closing(id-1, 0), a, b, c}, counts{done: 3, wrong: 1}},
		"beyond the bound": {[]*kgo.Record{a, b, c, record(10)}, counts{done: 3, wrong: 1}},
		"never sent":       {[]*kgo.Record{a, b, c, record(3)}, counts{done: 4, wrong: 1}},
	} {
		o := account(broker.Task{}, time.Now(), 3, tt.records...)
		if got := (counts{o.Done, o.Missing, o.Duplicated, o.Disordered, o.Wrong}); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tt.want)
		}
	}
}

func TestLatencyRunsFromTheSchedule(t *testing.T) {
	hourly := broker.Task{Slice: drive.Slice{Rate: 1 / time.Hour.Seconds()}}
	o := account(hourly, time.Now().Add(-5*time.Hour), 2, record(0), record(1))
	if len(o.Latencies) != 2 || o.Latencies[0].Round(time.Hour) != 5*time.Hour || o.Latencies[1].Round(time.Hour) != 4*time.Hour {
		t.Errorf("got %v", o.Latencies)
	}
}
