package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// The variants of a row: the compression of Kafka's batches, or the command of Redis.
const (
	Uncompressed = "none"
	Zstd         = "zstd"
	RedisSet     = "set"
	RedisGet     = "get"
)

// Broker is what messages cost on their way through Kafka or Redis.
type Broker struct {
	Via     string      `json:"via"`
	Addr    string      `json:"addr"`              // without credentials
	Version string      `json:"version,omitempty"` // of Redis
	Rows    []BrokerRow `json:"rows"`              // by variant; the first of each is the usual codec

	TLS      bool `json:"tls,omitempty"`
	MaxBatch int  `json:"max_batch_bytes,omitempty"` // that Kafka's topic takes, if known

	Failure string `json:"failure,omitempty"` // why the server could not be used to the end
	Left    string `json:"left,omitempty"`    // what could not be removed from it
}

// Failures lists what makes the command fail, whatever was measured. The receiver may be nil.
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
	Counts   Counts  `json:"account"`

	Steady *Flow `json:"steady,omitempty"` // at the one rate that all rows share
	Peak   *Flow `json:"peak,omitempty"`   // at the maximum rate, unless the plan has a rate
}

// Label names the transport, the codec and the variant.
func (r BrokerRow) Label() string { return r.Subject.Label() + " (" + r.Variant + ")" }

// Flawed reports whether the row changed data or had faults, and so cannot win.
func (r BrokerRow) Flawed() bool { return r.Status != OK || r.Counts.Faults() > 0 }

// Busiest returns the flow whose CPU time rows are compared by. That is the peak if there is
// one, since at a lower rate much of the time goes to waking up.
func (r BrokerRow) Busiest() *Flow { return cmp.Or(r.Peak, r.Steady) }

// Counts are the outcomes of a row's records or commands, including those of the warm-up.
type Counts struct {
	Sent       int `json:"sent"` // as the producer or the client counted
	Done       int `json:"done"` // as the consumer or the client checked
	Missing    int `json:"missing"`
	Wrong      int `json:"wrong"`
	Errors     int `json:"errors"`       // only in Redis; one in Kafka fails the row
	Duplicated int `json:"duplicated"`   // only in Kafka
	Disordered int `json:"out_of_order"` // likewise
}

// Faults counts the records or commands with a bad outcome.
func (a Counts) Faults() int { return a.Missing + a.Wrong + a.Errors + a.Duplicated + a.Disordered }

// A Flow is one row at one rate, over several rounds. Times are in nanoseconds, and CPU
// and bytes are for each record or command.
type Flow struct {
	Rate       float64  `json:"rate"`       // scheduled, per second; 0 is as fast as possible
	Throughput Estimate `json:"throughput"` // correct ones a second
	Done       int      `json:"done"`
	Unsent     int      `json:"unsent"` // given up, as too far behind the schedule

	// Latency runs from the scheduled time until the message is decoded, or Redis has stored
	// it. Lag is the part before the sender started. Both are absent without a rate.
	Latency Latency `json:"latency_ns,omitzero"`
	Lag     Latency `json:"lag_ns,omitzero"`

	// Sides are the producer and the consumer, or the client and the server.
	Sides []Side `json:"sides"`
	// CPU is that of the sides that run the codec, together.
	CPU     Cost       `json:"cpu_ns"`
	Limit   Bottleneck `json:"limit"`
	Payload float64    `json:"payload_bytes"`
	Batch   float64    `json:"batch_records,omitempty"` // in Kafka
}

// A Side is one process. Redis has no Wire, and no CPU unless it reports that.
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

// BrokerNames has the product name of each transport that is a broker.
var BrokerNames = map[string]string{codecs.Kafka: "Kafka", codecs.Redis: "Redis"}
