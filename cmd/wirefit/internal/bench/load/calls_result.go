package load

import (
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// The transports of [Calls].
const (
	HTTP = "http"
	GRPC = "grpc"
)

// Calls is what requests and responses cost.
type Calls struct {
	ServerCores int       `json:"server_cores"` // its GOMAXPROCS
	ClientCores int       `json:"client_cores"`
	Rows        []CallRow `json:"rows"` // by transport, whose first row is the usual codec
}

// A CallRow is one server and its client. It has figures if its status is Timed.
type CallRow struct {
	Subject
	Messages int `json:"messages,omitempty"`  // that it rotated
	InFlight int `json:"in_flight,omitempty"` // the most requests under way at once

	// Steady is at the one rate that all rows share.
	Steady *Step `json:"steady,omitempty"`
	// A plan with a rate has none of the rest. Peak is in a closed loop.
	Peak  *Step  `json:"peak,omitempty"`
	Limit Limit  `json:"limit,omitempty"` // of the peak
	Steps []Step `json:"steps,omitempty"`
	// Bend is the rate of the step at which P99 bends, or 0 if there is none.
	Bend float64 `json:"bend,omitempty"`
}

// A Step is one row at one rate, over several rounds. Times are in nanoseconds.
type Step struct {
	Rate       float64      `json:"rate"`       // scheduled, a second; 0 is as many as complete
	Throughput lab.Estimate `json:"throughput"` // correct responses a second
	// Each request is counted in one of these four.
	Done   int `json:"done"`
	Errors int `json:"errors"`
	Wrong  int `json:"wrong"`
	Unsent int `json:"unsent"`

	// Latency runs from the scheduled time, and Lag is its part before the request was
	// started. A closed loop has neither.
	Latency Latency `json:"latency_ns,omitzero"`
	Lag     Latency `json:"lag_ns,omitzero"`

	// The CPU and the bytes are for each request that was sent.
	ServerCPU     Cost    `json:"server_cpu_ns"`
	ClientCPU     Cost    `json:"client_cpu_ns"`
	RequestBytes  float64 `json:"request_bytes"`
	ResponseBytes float64 `json:"response_bytes"`
	// The cores that each side kept busy.
	ServerBusy float64 `json:"server_busy_cores"`
	ClientBusy float64 `json:"client_busy_cores"`
}

// Faults counts the requests that drew an error or a wrong response.
func (s Step) Faults() int { return s.Errors + s.Wrong }

// A round is one slice, as the client and the server saw it.
type round struct {
	drive.Tally
	server drive.Usage
}

func newStep(rate float64, rounds []round) Step {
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
	s := Step{
		Rate: rate, Throughput: estimate(throughput),
		Done: all.Done, Errors: all.Errors, Wrong: all.Wrong, Unsent: all.Unsent,
		ServerCPU: newCost(float64(spent.CPU)/sent(all), server), ClientCPU: newCost(float64(all.CPU)/sent(all), client),
		RequestBytes: float64(spent.Received) / sent(all), ResponseBytes: float64(spent.Sent) / sent(all),
		ServerBusy: float64(spent.CPU) / elapsed, ClientBusy: float64(all.CPU) / elapsed,
	}
	if rate > 0 {
		s.Latency, s.Lag = NewLatency(all.Latencies), NewLatency(all.Lags)
	}
	return s
}

func sent(t drive.Tally) float64 { return float64(max(t.Done+t.Errors+t.Wrong, 1)) }
