package load

import (
	"cmp"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// count adds a turn to the totals.
func count(a *result.Counts, via string, t turn) {
	r := t.reader
	a.Sent += t.sent(via)
	a.Done, a.Missing, a.Wrong, a.Errors = a.Done+r.Done, a.Missing+r.Missing, a.Wrong+r.Wrong, a.Errors+r.Errors
	a.Duplicated, a.Disordered = a.Duplicated+r.Duplicated, a.Disordered+r.Disordered
}

func (t turn) sent(via string) int {
	if via == codecs.Kafka {
		return t.writer.Done
	}
	return t.reader.Done + t.reader.Missing + t.reader.Wrong + t.reader.Errors
}

func newFlow(via string, rate float64, turns []turn) *result.Flow {
	f := &result.Flow{Rate: rate, Limit: result.ByNeither}
	var throughput []float64
	var latencies, lags []time.Duration
	var sent, elapsed, batches float64
	for _, t := range turns {
		span := max(t.reader.Elapsed, time.Microsecond)
		throughput = append(throughput, float64(t.reader.Done)/span.Seconds())
		latencies, lags = append(latencies, t.reader.Latencies...), append(lags, t.writer.Lags...)
		f.Done, f.Unsent = f.Done+t.reader.Done, f.Unsent+t.writer.Unsent
		sent, elapsed, batches = sent+float64(t.sent(via)), elapsed+float64(span), batches+float64(t.writer.Batches)
	}
	f.Throughput = result.BoundedEstimate(throughput)
	if batches > 0 {
		f.Batch = sent / batches
	}
	if rate > 0 {
		f.Latency, f.Lag = result.NewLatency(latencies), result.NewLatency(lags)
	}

	each := func(spent func(turn) int64) result.Cost {
		var total float64
		var rounds []float64
		for _, t := range turns {
			total, rounds = total+float64(spent(t)), append(rounds, float64(spent(t))/float64(max(t.sent(via), 1)))
		}
		return result.NewCost(total/max(sent, 1), rounds)
	}
	side := func(name string, of func(turn) (cpu time.Duration, wire int64)) result.Side {
		cpu := each(func(t turn) int64 { cpu, _ := of(t); return int64(cpu) })
		return result.Side{Name: name, CPU: cpu, Busy: cpu.Mean * sent / elapsed, Wire: each(func(t turn) int64 { _, wire := of(t); return wire }).Mean}
	}
	writer := func(t turn) (time.Duration, int64) { return t.writer.CPU, t.writer.Wire }
	if via == codecs.Kafka {
		f.Sides = []result.Side{side(broker.Producer, writer), side(broker.Consumer, func(t turn) (time.Duration, int64) { return t.reader.CPU, t.reader.Wire })}
		f.CPU = each(func(t turn) int64 { return int64(t.writer.CPU + t.reader.CPU) })
	} else {
		f.Sides = []result.Side{side(broker.Client, writer), side(string(result.ByServer), func(t turn) (time.Duration, int64) { return t.reader.ServerCPU, 0 })}
		f.CPU = f.Sides[0].CPU
	}
	f.Payload = each(func(t turn) int64 { return t.writer.Payload }).Mean
	if s := slices.MaxFunc(f.Sides, func(a, b result.Side) int { return cmp.Compare(a.Busy, b.Busy) }); s.Busy >= result.BusyShare {
		f.Limit = result.Bottleneck(s.Name)
	}
	return f
}
