package load

import (
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
)

func TestShareCores(t *testing.T) {
	for cores, want := range map[int][2]int{1: {1, 1}, 2: {1, 1}, 4: {1, 3}, 8: {2, 6}, 64: {4, 12}} {
		if server, client := shareCores(cores); [2]int{server, client} != want {
			t.Errorf("%d cores: %d and %d, want %v", cores, server, client, want)
		}
	}
}

func TestStepIsPerRequestSent(t *testing.T) {
	r := round{
		Tally:  drive.Tally{Done: 80, Errors: 15, Wrong: 5, Unsent: 900, Elapsed: 2 * time.Second, CPU: time.Second},
		server: drive.Usage{CPU: time.Second / 2, Received: 1000, Sent: 3000},
	}
	s := newStep(500, []round{r, r})
	got := [...]float64{s.Throughput.Median, s.Throughput.High, s.ServerCPU.Mean, s.ClientCPU.Mean, s.RequestBytes, s.ResponseBytes, s.ServerBusy, s.ClientBusy}
	if want := [...]float64{40, 40, 5e6, 1e7, 10, 30, 0.25, 0.5}; got != want || s.Done != 160 || s.Faults() != 40 || s.Unsent != 1800 {
		t.Errorf("%+v", s)
	}
}

func TestARareCollectionIsPaidFor(t *testing.T) {
	rounds := make([]round, 10)
	for i := range rounds {
		rounds[i] = round{drive.Tally{Done: 1, Elapsed: time.Second}, drive.Usage{CPU: 100}}
	}
	rounds[3].server.CPU = 1100
	if cost := newStep(1, rounds).ServerCPU; cost.Mean != 200 || cost.Low != 100 || cost.High != 200 {
		t.Errorf("%+v", cost)
	}
}

func TestRowsOfAPlan(t *testing.T) {
	p := Options{LoadPlan: result.LoadPlan{Via: []string{codecs.GRPC, codecs.GRPC}}, Alone: run.Plan{Types: build.Types{Protos: map[string]build.Proto{"Message": {}}}}}
	entries := p.choose()
	if len(entries) != 2 || entries[1].Label() != "grpc wirefit/proto-generated" || !entries[1].Ours ||
		len(p.Alone.Codecs) != 2 || p.Alone.Current != codecs.ProtobufGo {
		t.Errorf("%+v for the codecs %v", entries, codecs.Names(p.Alone.Codecs))
	}
}
