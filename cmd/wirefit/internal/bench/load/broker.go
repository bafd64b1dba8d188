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

var brokerFamily = &family{measure: measureBroker}

// What one slice may put into the topic. At a rate that the run chose, it is a quarter.
const (
	sliceRecords = 200_000
	sliceBytes   = 16 << 20
)

// What one codec may keep in Redis.
const (
	codecKeys  = 2000
	codecBytes = 16 << 20
)

// A brokerRun is the measuring of Kafka or Redis.
type brokerRun struct {
	*rig
	target target
	broker *result.Broker
	setup  broker.Setup // with all keys
	crews  []*crew
	orders uint32
	lost   error // why the server is taken for dead
}

// measureBroker returns an error only if there is nothing to report besides it.
func measureBroker(ctx context.Context, r *rig, entries []entry) error {
	t, err := r.target()
	if err != nil {
		return err
	}
	name := "wirefit-load-" + strings.ToLower(rand.Text()[:16])
	b := &brokerRun{rig: r, target: t, broker: &result.Broker{Via: t.via, Addr: t.Server.String()}, setup: broker.Setup{Server: t.Server, Name: name}}
	r.result.Broker = b.broker
	b.enlist(entries)
	if i := slices.IndexFunc(b.crews, (*crew).alive); i >= 0 {
		err = b.keep(ctx, b.crews[i].entry, b.measure)
	}
	switch left := b.broker.Left; {
	case ctx.Err() != nil:
		if left != "" {
			r.observer.Notice(left) // the error of an interrupted run is not shown
		}
		return ctx.Err()
	case err == nil:
		return nil
	}
	b.broker.Failure = err.Error()
	if r.result.Calls == nil {
		return errors.New(strings.Join(b.broker.Failures(), "; "))
	}
	for _, c := range b.crews {
		c.fail("the server could not be used", "")
	}
	return nil
}

// enlist makes the rows, by variant and then by codec.
func (b *brokerRun) enlist(entries []entry) {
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
		b.crews = append(b.crews, &crew{row: row, entry: entries[codec], setup: setup, patience: b.Alone.Timeout})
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
	for i, c := range b.crews {
		defer c.close()
		if c.alive() && b.going(ctx) {
			b.observer.Progress("starting "+c.row.Label(), i, len(b.crews))
			b.suspect(ctx, !c.open(ctx, b.rig))
		}
	}
	order := broker.Order{
		Slice:       drive.Slice{Rate: b.Rate, Length: b.Slice / 2, Patience: broker.Patience},
		MostRecords: sliceRecords, MostBytes: sliceBytes,
	}
	b.step(ctx, "warming up", 1, order, func(*result.BrokerRow, *result.Flow) {})
	if b.Rate == 0 {
		slowest := math.Inf(1)
		b.step(ctx, "flat out", b.Alone.Rounds, order, func(row *result.BrokerRow, f *result.Flow) {
			row.Peak, slowest = f, min(slowest, f.Throughput.Median)
		})
		order.Rate, order.MostBytes = SteadyShare*slowest, sliceBytes/4
		if b.target.via == codecs.Kafka { // with room for rounding, and for messages above the mean
			order.Rate = min(order.Rate, 0.8*float64(order.MostBytes)/b.largest()/b.Slice.Seconds())
		}
		order.Rate = roundRate(order.Rate)
	}
	order.Length = b.Slice
	b.step(ctx, fmt.Sprintf("at %.0f a second", order.Rate), b.Alone.Rounds, order, func(row *result.BrokerRow, f *result.Flow) { row.Steady = f })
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

func (b *brokerRun) going(ctx context.Context) bool { return ctx.Err() == nil && b.lost == nil }

// step gives each row a slice in each round, one at a time and in shuffled order.
func (b *brokerRun) step(ctx context.Context, stage string, rounds int, order broker.Order, keep func(*result.BrokerRow, *result.Flow)) {
	turns := map[*crew][]turn{}
	for round := range rounds {
		for i, c := range shuffled(b.rig, b.crews) {
			if !c.alive() || !b.going(ctx) {
				continue
			}
			b.observer.Progress(stage+": "+c.row.Label(), round*len(b.crews)+i, rounds*len(b.crews))
			b.orders++
			order.ID = b.orders
			t := c.run(ctx, order)
			turns[c] = append(turns[c], t)
			b.suspect(ctx, !c.alive() || t.reader.Errors > 0)
		}
	}
	for _, c := range b.crews {
		if c.alive() && b.going(ctx) {
			keep(c.row, newFlow(b.target.via, order.Rate, turns[c]))
		}
	}
}

// suspect finds out whether a row's trouble is that the server has died.
func (b *brokerRun) suspect(ctx context.Context, trouble bool) {
	if !trouble || ctx.Err() != nil {
		return
	}
	if _, err := b.target.greet(ctx); err != nil {
		b.lost = fmt.Errorf("lost %s during the run: %w", b.target, err)
	}
}
