package load

import (
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A round is one slice, as the client and the server saw it.
type round struct {
	drive.Tally
	server drive.Usage
}

func newStep(rate float64, rounds []round) result.Step {
	var all drive.Tally
	var spent drive.Usage
	var throughput, server, client []float64
	for _, r := range rounds {
		all.Add(r.Tally)
		spent = drive.Usage{CPU: spent.CPU + r.server.CPU, Received: spent.Received + r.server.Received, Sent: spent.Sent + r.server.Sent}
		throughput = append(throughput, float64(r.Done)/max(r.Elapsed, time.Microsecond).Seconds())
		server, client = append(server, float64(r.server.CPU)/sent(r.Tally)), append(client, float64(r.CPU)/sent(r.Tally))
	}
	elapsed := float64(max(all.Elapsed, time.Microsecond))
	s := result.Step{
		Rate: rate, Throughput: result.BoundedEstimate(throughput),
		Done: all.Done, Errors: all.Errors, Wrong: all.Wrong, Unsent: all.Unsent,
		ServerCPU: result.NewCost(float64(spent.CPU)/sent(all), server), ClientCPU: result.NewCost(float64(all.CPU)/sent(all), client),
		RequestBytes: float64(spent.Received) / sent(all), ResponseBytes: float64(spent.Sent) / sent(all),
		ServerBusy: float64(spent.CPU) / elapsed, ClientBusy: float64(all.CPU) / elapsed,
	}
	if rate > 0 {
		s.Latency, s.Lag = result.NewLatency(all.Latencies), result.NewLatency(all.Lags)
	}
	return s
}

func sent(t drive.Tally) float64 { return float64(max(t.Done+t.Errors+t.Wrong, 1)) }
