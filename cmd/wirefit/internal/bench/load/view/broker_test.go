package view

import (
	"io"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func madeUpFlow(rate, served, cpu float64, limit result.Bottleneck) *result.Flow {
	return &result.Flow{
		Rate: rate, Throughput: reporttest.Figures(served, 0).CPU, Done: int(served), Limit: limit, CPU: madeUpCost(2 * cpu), Payload: 400, Batch: 100,
		Sides: []result.Side{{Name: "producer", CPU: madeUpCost(cpu), Wire: 420}, {Name: "consumer", CPU: madeUpCost(cpu), Wire: 420}},
	}
}

// madeUpKafka is a run in which ours takes half the CPU.
func madeUpKafka() Load {
	l := madeUpLoad()
	l.Result.Calls, l.Result.Broker = nil, &result.Broker{Via: codecs.Kafka, Addr: "kafka.test:9092"}
	for i, codec := range []string{"encoding/json", "wirefit/json"} {
		cpu := 4e3 / float64(i+1)
		l.Result.Broker.Rows = append(l.Result.Broker.Rows, result.BrokerRow{
			Subject: result.Subject{Via: codecs.Kafka, Codec: codec, Format: codecs.JSON, Status: result.OK}, Variant: result.Zstd, Messages: 2000,
			Counts: result.Counts{Sent: 5000, Done: 5000}, Steady: madeUpFlow(1000, 1000, 9e3, result.ByNeither), Peak: madeUpFlow(0, 1e9/cpu, cpu, "consumer"),
		})
	}
	return l
}

func TestBrokerReport(t *testing.T) {
	for want, edit := range map[string]func(ours *result.BrokerRow){
		"saves 50% of the CPU":                       func(*result.BrokerRow) {},
		"the consumer was the limit, not the broker": func(*result.BrokerRow) {},
		"loses to encoding/json, with 50% more CPU":  func(r *result.BrokerRow) { r.Peak.CPU = madeUpCost(12e3) },
		"cannot be told apart":                       func(r *result.BrokerRow) { r.Peak.CPU = madeUpCost(8e3) },
		"so none wins":                               func(r *result.BrokerRow) { r.Counts.Missing = 1 },
		"sent 5,000: 2 missing, 3 out of order":      func(r *result.BrokerRow) { r.Counts.Missing, r.Counts.Disordered = 2, 3 },
		"fell behind, at 502 a second":               func(r *result.BrokerRow) { r.Steady = madeUpFlow(1000, 500, 9e3, "producer") },
		"too few samples to fill a batch flat out":   func(r *result.BrokerRow) { r.Peak.Batch = 2001 },
		"failed: the producer failed": func(r *result.BrokerRow) {
			r.Status, r.Reason, r.Problem, r.Steady, r.Peak = result.Failed, "the producer failed", reporttest.Secret, nil, nil
		},
	} {
		l := madeUpKafka()
		edit(&l.Result.Broker.Rows[1])
		for _, write := range []func(io.Writer) error{l.WriteMarkdown, l.WriteHTML} {
			var out strings.Builder
			if err := write(&out); err != nil {
				t.Fatal(err)
			}
			if output := out.String(); !strings.Contains(output, want) || strings.Contains(output, reporttest.Secret) || strings.Contains(output, "NaN") {
				t.Errorf("want %q, and no sample, in:\n%s", want, output)
			}
		}
	}
}
