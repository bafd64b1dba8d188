package load

import (
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestAddrMistakes(t *testing.T) {
	for _, tt := range []struct{ via, addr, want string }{
		{"kafka", "", "--via kafka needs --addr"},
		{"http,redis", "", "--via redis needs --addr"},
		{"kafka,redis", "a:1", "in a run each"},
		{"http", "redis://:secret@a:1", "--addr is for --via kafka or redis"},
		{"kafka", "redis://:secret@a:1", "HOST:PORT"},
		{"redis", "redis://:secret/@a:1", "percent-encoded"},
	} {
		err := Options{LoadPlan: result.LoadPlan{Via: strings.Split(tt.via, ",")}, Addr: tt.addr}.Check()
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s at %q: got %v, want %q", tt.via, tt.addr, err, tt.want)
		}
	}
}

func TestSecurityMistakes(t *testing.T) {
	t.Setenv(KafkaPasswordVariable, "")
	for _, tt := range []struct {
		via     string
		options Options
		want    string
	}{
		{"kafka", Options{Addr: "kafka://me:secret@a:1"}, "need --sasl, with one of plain, scram"},
		{"kafka", Options{Addr: "a:1", SASL: "plain"}, "needs a user"},
		{"kafka", Options{Addr: "kafka://me@a:1", SASL: "plain"}, "needs a password"},
		{"redis", Options{Addr: "redis://me:secret@a:1", SASL: "plain"}, "--sasl is for --via kafka"},
		{"http", Options{CA: []byte("secret")}, "--tls-ca is for"},
		{"kafka", Options{Addr: "a:1", CA: []byte("secret")}, "starts with kafka+ssl://"},
		{"redis", Options{Addr: "rediss://a:1", CA: []byte("secret")}, "no certificate"},
		{"kafka", Options{Addr: "kafka+ssl://a:1", CA: []byte{}}, "no certificate"},
	} {
		tt.options.Via = []string{tt.via}
		if err := tt.options.Check(); err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v, want %q", tt.options, err, tt.want)
		}
	}
}

// second is a slice of that length with a thousand messages.
func second(cpu, server time.Duration, wire int64) broker.Outcome {
	return broker.Outcome{Tally: drive.Tally{Done: 1000, Elapsed: time.Second, CPU: cpu}, ServerCPU: server, Wire: wire, Payload: 100_000, Batches: 4}
}

func TestFlow(t *testing.T) {
	const idle, full = 200 * time.Millisecond, 900 * time.Millisecond
	type figures struct {
		limit      result.Bottleneck
		cpu, other float64 // of the sides with the codec, and of the second side
	}
	for _, tt := range []struct {
		via  string
		turn turn
		want figures
	}{
		{codecs.Kafka, turn{second(full, 0, 50_000), second(idle, 0, 1)}, figures{"producer", 1100e3, 200e3}},
		{codecs.Kafka, turn{second(idle, 0, 50_000), second(full, 0, 1)}, figures{"consumer", 1100e3, 900e3}},
		{codecs.Kafka, turn{second(idle, 0, 50_000), second(idle, 0, 1)}, figures{result.ByNeither, 400e3, 200e3}},
		{codecs.Redis, turn{second(full, idle, 50_000), second(full, idle, 50_000)}, figures{result.ByClient, 900e3, 200e3}},
		{codecs.Redis, turn{second(idle, full, 50_000), second(idle, full, 50_000)}, figures{result.ByServer, 200e3, 900e3}},
	} {
		f := newFlow(tt.via, 2000, []turn{tt.turn, tt.turn})
		if got := (figures{f.Limit, f.CPU.Mean, f.Sides[1].CPU.Mean}); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.via, got, tt.want)
		}
		if f.Throughput.Median != 1000 || !f.Behind() || f.Payload != 100 || f.Sides[0].Wire != 50 || f.Batch != 250 {
			t.Errorf("%s: got %+v", tt.via, f)
		}
	}
}
