package load

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

var brokerFamily = &family{check: checkBroker, measure: measureBroker}

// The most that one slice may write to the topic. A rate that the run chooses writes at most a
// quarter of the bytes.
const (
	sliceRecords = 200_000
	sliceBytes   = 16 << 20
)

// What one codec may keep in Redis.
const (
	codecKeys  = 2000
	codecBytes = 16 << 20
)

// A brokerRun is the state of a run on Kafka or Redis.
type brokerRun struct {
	*session
	target target
	broker *result.Broker
	setup  broker.Setup // with all keys
	rows   []*brokerRow
	tasks  uint32
	lost   error // why the server is assumed to be down
}

// measureBroker returns an error only if there is nothing to report besides it.
func measureBroker(ctx context.Context, s *session, entries []entry) error {
	t, err := s.target()
	if err != nil {
		return err
	}
	name := "wirefit-load-" + strings.ToLower(rand.Text()[:16])
	s.result.Broker = &result.Broker{Via: t.via, Addr: t.Server.String(), TLS: t.TLS}
	b := &brokerRun{session: s, target: t, broker: s.result.Broker, setup: broker.Setup{Server: t.Server, Name: name}}
	b.addRows(entries)
	if i := slices.IndexFunc(b.rows, (*brokerRow).alive); i >= 0 {
		err = b.withStore(ctx, b.rows[i].entry, b.measure)
	}
	switch left := b.broker.Left; {
	case ctx.Err() != nil:
		if left != "" {
			s.observer.Notice(left) // the error of an interrupted run is not shown
		}
		return ctx.Err()
	case err == nil:
		return nil
	}
	b.broker.Failure = err.Error()
	if s.result.Calls == nil {
		return errors.New(strings.Join(b.broker.Failures(), "; "))
	}
	for _, c := range b.rows {
		c.fail("the server could not be used", "")
	}
	return nil
}

// addRows makes the rows, by variant and then by codec.
func (b *brokerRun) addRows(entries []entry) {
	variants, keys := []string{result.Uncompressed, result.Zstd}, 0
	if b.target.via == codecs.Redis {
		variants, keys = []string{result.RedisSet, result.RedisGet}, max(1, min(b.result.Alone.Input.Messages, codecKeys, int(codecBytes/b.largest())))
	}
	b.setup.Keys, b.broker.Rows = keys*len(entries), make([]result.BrokerRow, len(variants)*len(entries))
	for i := range b.broker.Rows {
		codec, row := i%len(entries), &b.broker.Rows[i]
		row.Subject, row.Variant = entries[codec].Subject, variants[i/len(entries)]
		setup := b.setup
		setup.FirstKey, setup.Keys, setup.Compress = codec*keys, keys, row.Variant == result.Zstd
		b.rows = append(b.rows, newBrokerRow(row, entries[codec], setup, b.Alone.Timeout))
	}
}

// largest is the mean size of a message with the codec that writes the most.
func (b *brokerRun) largest() float64 {
	size := 1.0
	for _, m := range b.result.Alone.Codecs {
		size = max(size, m.EncodedBytes)
	}
	return size
}

// measure gives every row its peak, unless the plan has a rate, and then a steady rate.
func (b *brokerRun) measure(ctx context.Context) error {
	for i, c := range b.rows {
		defer c.close()
		if c.alive() && b.running(ctx) {
			b.observer.Progress("starting "+c.row.Label(), i, len(b.rows))
			if !c.open(ctx, b.session) {
				b.checkAlive(ctx, c)
			}
		}
	}
	task := broker.Task{
		Slice:      drive.Slice{Rate: b.Rate, Length: b.Slice / 2, Timeout: broker.Timeout},
		MaxRecords: sliceRecords, MaxBytes: sliceBytes,
	}
	b.step(ctx, "warming up", 1, task, func(*result.BrokerRow, *result.Flow) {})
	if b.Rate == 0 {
		slowest := math.Inf(1)
		b.step(ctx, "at the maximum rate", b.Alone.Rounds, task, func(row *result.BrokerRow, f *result.Flow) {
			row.Peak, slowest = f, min(slowest, f.Throughput.Median)
		})
		task.Rate, task.MaxBytes = SteadyShare*slowest, sliceBytes/4
		if b.target.via == codecs.Kafka { // with room for rounding, and for messages above the mean
			task.Rate = min(task.Rate, 0.8*float64(task.MaxBytes)/b.largest()/b.Slice.Seconds())
		}
		task.Rate = roundRate(task.Rate)
	}
	task.Length = b.Slice
	b.step(ctx, fmt.Sprintf("at %.0f a second", task.Rate), b.Alone.Rounds, task, func(row *result.BrokerRow, f *result.Flow) { row.Steady = f })
	b.warn()
	return b.lost
}

func (b *brokerRun) warn() {
	var spreads []float64
	for _, row := range b.broker.Rows {
		if row.Peak != nil {
			spreads = append(spreads, row.Peak.Throughput.Spread())
		}
	}
	if spread := result.BoundedEstimate(spreads).Median; spread > unsteady {
		b.result.Warnings = append(b.result.Warnings, fmt.Sprintf("Throughput with %s varied by %.0f%% between rounds, so this machine or the "+
			"server probably had other work. Trust CPU and bytes more than throughput and P99.", result.BrokerNames[b.target.via], 100*spread))
	}
}

func (b *brokerRun) running(ctx context.Context) bool { return ctx.Err() == nil && b.lost == nil }

// step gives each row a slice in each round, one at a time and in shuffled order.
func (b *brokerRun) step(ctx context.Context, stage string, rounds int, task broker.Task, keep func(*result.BrokerRow, *result.Flow)) {
	turns := map[*brokerRow][]turn{}
	for round := range rounds {
		for i, c := range shuffled(b.session, b.rows) {
			if !c.alive() || !b.running(ctx) {
				continue
			}
			b.observer.Progress(stage+": "+c.row.Label(), round*len(b.rows)+i, rounds*len(b.rows))
			b.tasks++
			task.ID = b.tasks
			t := c.run(ctx, task)
			turns[c] = append(turns[c], t)
			if !c.alive() || t.reader.Errors > 0 {
				b.checkAlive(ctx, c)
			}
		}
	}
	for _, c := range b.rows {
		if c.alive() && b.running(ctx) {
			keep(c.row, newFlow(b.target.via, task.Rate, turns[c]))
		}
	}
}

// checkAlive finds out, after a row had trouble, whether the server has died.
func (b *brokerRun) checkAlive(ctx context.Context, row *brokerRow) {
	if ctx.Err() != nil {
		return
	}
	if info, _ := b.target.check(ctx, row.entry.program, b.Alone.Timeout); info.Problem != "" { // a failed checker proves nothing
		b.lost = fmt.Errorf("lost %s during the run: %s", b.target, info.Problem)
	}
}
