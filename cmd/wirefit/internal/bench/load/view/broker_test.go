package view

import (
	"io"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
)

func madeUpFlow(rate, served, cpu float64, limit load.Limit) *load.Flow {
	return &load.Flow{
		Rate: rate, Throughput: reporttest.Figures(served, 0).CPU, Done: int(served), Limit: limit, CPU: madeUpCost(2 * cpu), Payload: 400, Batch: 100,
		Sides: []load.Side{{Name: "producer", CPU: madeUpCost(cpu), Wire: 420}, {Name: "consumer", CPU: madeUpCost(cpu), Wire: 420}},
	}
}

// madeUpKafka is a run in which ours takes half the CPU.
func madeUpKafka() Load {
	l := madeUpLoad()
	l.Result.Calls, l.Result.Broker = nil, &load.Broker{Via: load.Kafka, Addr: "kafka.test:9092"}
	for i, codec := range []string{"encoding/json", "wirefit/json"} {
		cpu := 4e3 / float64(i+1)
		l.Result.Broker.Rows = append(l.Result.Broker.Rows, load.BrokerRow{
			Subject: load.Subject{Via: load.Kafka, Codec: codec, Format: lab.JSON, Status: lab.OK}, Variant: load.Zstd, Messages: 2000,
			Account: load.Account{Sent: 5000, Done: 5000}, Steady: madeUpFlow(1000, 1000, 9e3, load.ByNeither), Peak: madeUpFlow(0, 1e9/cpu, cpu, "consumer"),
		})
	}
	return l
}

func TestBrokerReport(t *testing.T) {
	for want, edit := range map[string]func(ours *load.BrokerRow){
		"saves 50% of the CPU":                       func(*load.BrokerRow) {},
		"the consumer was the limit, not the broker": func(*load.BrokerRow) {},
		"loses to encoding/json, with 50% more CPU":  func(r *load.BrokerRow) { r.Peak.CPU = madeUpCost(12e3) },
		"cannot be told apart":                       func(r *load.BrokerRow) { r.Peak.CPU = madeUpCost(8e3) },
		"so none wins":                               func(r *load.BrokerRow) { r.Account.Missing = 1 },
		"sent 5,000: 2 missing, 3 out of order":      func(r *load.BrokerRow) { r.Account.Missing, r.Account.Disordered = 2, 3 },
		"fell behind, at 502 a second":               func(r *load.BrokerRow) { r.Steady = madeUpFlow(1000, 500, 9e3, "producer") },
		"too few samples to fill a batch flat out":   func(r *load.BrokerRow) { r.Peak.Batch = 2001 },
		"failed: the producer failed": func(r *load.BrokerRow) {
			r.Status, r.Reason, r.Problem, r.Steady, r.Peak = lab.Failed, "the producer failed", reporttest.Secret, nil, nil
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
