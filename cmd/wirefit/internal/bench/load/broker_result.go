package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// The transports of a [Broker].
const (
	Kafka = "kafka"
	Redis = "redis"
)

// The variants of a row: the compression of Kafka's batches, or the command of Redis.
const (
	Uncompressed = "none"
	Zstd         = "zstd"
	Set          = "set"
	Get          = "get"
)

// Broker is what messages cost on their way through Kafka or Redis.
type Broker struct {
	Via     string      `json:"via"`
	Addr    string      `json:"addr"`              // without credentials
	Version string      `json:"version,omitempty"` // of Redis
	Rows    []BrokerRow `json:"rows"`              // by variant, whose first row is the usual codec

	Failure string `json:"failure,omitempty"` // why the server could not be used to the end
	Left    string `json:"left,omitempty"`    // what could not be removed from it
}

// Failures lists what makes the command fail, whatever was measured. B may be nil.
func (b *Broker) Failures() []string {
	if b == nil {
		return nil
	}
	return slices.DeleteFunc([]string{b.Failure, b.Left}, func(text string) bool { return text == "" })
}

// A BrokerRow is one codec in one variant. It has figures if its status is Timed.
type BrokerRow struct {
	Subject
	Variant  string  `json:"variant"`
	Messages int     `json:"messages,omitempty"`     // that it rotated
	Memory   float64 `json:"memory_bytes,omitempty"` // of Redis, for each key
	Account  Account `json:"account"`

	Steady *Flow `json:"steady,omitempty"` // at the one rate that all rows share
	Peak   *Flow `json:"peak,omitempty"`   // flat out, unless the plan has a rate
}

// Label names the transport, the codec and the variant.
func (r BrokerRow) Label() string { return r.Subject.Label() + " (" + r.Variant + ")" }

// Flawed reports whether the row changed data or had faults, and so cannot win.
func (r BrokerRow) Flawed() bool { return r.Status != lab.OK || r.Account.Faults() > 0 }

// Busiest returns the flow by whose CPU rows are compared: the peak if there is one, since at
// a lower rate much of that goes to waking up.
func (r BrokerRow) Busiest() *Flow { return cmp.Or(r.Peak, r.Steady) }

// An Account is what became of a row's records or commands, those of the warm-up included.
type Account struct {
	Sent       int `json:"sent"` // as the producer or the client counted
	Done       int `json:"done"` // as the consumer or the client checked
	Missing    int `json:"missing"`
	Wrong      int `json:"wrong"`
	Errors     int `json:"errors"`       // only in Redis; one in Kafka fails the row
	Duplicated int `json:"duplicated"`   // only in Kafka
	Disordered int `json:"out_of_order"` // likewise
}

// Faults counts all that should not have happened.
func (a Account) Faults() int { return a.Missing + a.Wrong + a.Errors + a.Duplicated + a.Disordered }

func (a *Account) add(via string, t turn) {
	r := t.reader
	a.Sent += t.sent(via)
	a.Done, a.Missing, a.Wrong, a.Errors = a.Done+r.Done, a.Missing+r.Missing, a.Wrong+r.Wrong, a.Errors+r.Errors
	a.Duplicated, a.Disordered = a.Duplicated+r.Duplicated, a.Disordered+r.Disordered
}

func (t turn) sent(via string) int {
	if via == Kafka {
		return t.writer.Done
	}
	return t.reader.Done + t.reader.Missing + t.reader.Wrong + t.reader.Errors
}

// A Flow is one row at one rate, over several rounds. Times are in nanoseconds, and CPU
// and bytes are for each record or command.
type Flow struct {
	Rate       float64      `json:"rate"`       // scheduled, a second; 0 is flat out
	Throughput lab.Estimate `json:"throughput"` // correct ones a second
	Done       int          `json:"done"`
	Unsent     int          `json:"unsent"` // given up, as too far behind the schedule

	// Latency runs from the scheduled time until the message is decoded, or Redis has
	// taken it. Lag is its part before the sender got to it. Flat out there is neither.
	Latency Latency `json:"latency_ns,omitzero"`
	Lag     Latency `json:"lag_ns,omitzero"`

	// Sides are the producer and the consumer, or the client and the server.
	Sides []Side `json:"sides"`
	// CPU is that of the sides that run the codec, together.
	CPU     Cost    `json:"cpu_ns"`
	Limit   Limit   `json:"limit"`
	Payload float64 `json:"payload_bytes"`
	Batch   float64 `json:"batch_records,omitempty"` // in Kafka
}

// A Side is one process. Redis has no Wire, and no CPU if it does not tell.
type Side struct {
	Name string  `json:"name"`
	CPU  Cost    `json:"cpu_ns"`
	Busy float64 `json:"busy_cores"`
	Wire float64 `json:"wire_bytes,omitempty"` // in both directions
}

// Behind reports whether the row did not keep up with the rate.
func (f Flow) Behind() bool {
	return Step{Rate: f.Rate, Throughput: f.Throughput, Done: f.Done, Unsent: f.Unsent}.Behind()
}

func newFlow(via string, rate float64, turns []turn) *Flow {
	f := &Flow{Rate: rate, Limit: ByNeither}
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
	f.Throughput = estimate(throughput)
	if batches > 0 {
		f.Batch = sent / batches
	}
	if rate > 0 {
		f.Latency, f.Lag = NewLatency(latencies), NewLatency(lags)
	}

	each := func(spent func(turn) int64) Cost {
		var total float64
		var rounds []float64
		for _, t := range turns {
			total, rounds = total+float64(spent(t)), append(rounds, float64(spent(t))/float64(max(t.sent(via), 1)))
		}
		return newCost(total/max(sent, 1), rounds)
	}
	side := func(name string, of func(turn) (cpu time.Duration, wire int64)) Side {
		cpu := each(func(t turn) int64 { cpu, _ := of(t); return int64(cpu) })
		return Side{name, cpu, cpu.Mean * sent / elapsed, each(func(t turn) int64 { _, wire := of(t); return wire }).Mean}
	}
	writer := func(t turn) (time.Duration, int64) { return t.writer.CPU, t.writer.Wire }
	if via == Kafka {
		f.Sides = []Side{side(broker.Producer, writer), side(broker.Consumer, func(t turn) (time.Duration, int64) { return t.reader.CPU, t.reader.Wire })}
		f.CPU = each(func(t turn) int64 { return int64(t.writer.CPU + t.reader.CPU) })
	} else {
		f.Sides = []Side{side(broker.Client, writer), side(string(ByServer), func(t turn) (time.Duration, int64) { return t.reader.ServerCPU, 0 })}
		f.CPU = f.Sides[0].CPU
	}
	f.Payload = each(func(t turn) int64 { return t.writer.Payload }).Mean
	if s := slices.MaxFunc(f.Sides, func(a, b Side) int { return cmp.Compare(a.Busy, b.Busy) }); s.Busy >= busy {
		f.Limit = Limit(s.Name)
	}
	return f
}

func (b *Broker) subjects() (subjects []Subject) {
	if b == nil {
		return nil
	}
	for _, row := range b.Rows {
		subjects = append(subjects, row.Subject)
	}
	return subjects
}

func (b *Broker) validate() error {
	if b == nil {
		return nil
	}
	if BrokerNames[b.Via] == "" {
		return errors.New("its broker is neither Kafka nor Redis")
	}
	for _, row := range b.Rows {
		if row.Status.Timed() != (row.Steady != nil) {
			return fmt.Errorf("the status of %s does not agree with its figures", row.Label())
		}
		for _, f := range []*Flow{row.Steady, row.Peak} {
			if f != nil && (f == row.Peak && f.Throughput.Median == 0 || len(f.CPU.Rounds) == 0 || len(f.Sides) != 2) {
				return fmt.Errorf("%s lacks some rounds or sides", row.Label())
			}
		}
	}
	return nil
}
