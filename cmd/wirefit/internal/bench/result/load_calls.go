package result

import (
	"errors"
	"fmt"
)

// Calls is what requests and responses cost.
type Calls struct {
	ServerCores int       `json:"server_cores"` // its GOMAXPROCS
	ClientCores int       `json:"client_cores"`
	Rows        []CallRow `json:"rows"` // by transport; the first of each is the usual codec
}

// A CallRow is one server and its client. It has figures if its status is Timed.
type CallRow struct {
	Subject
	Messages int `json:"messages,omitempty"`  // that it rotated
	InFlight int `json:"in_flight,omitempty"` // the most requests under way at once

	// Steady is at the one rate that all rows share.
	Steady *Step `json:"steady,omitempty"`
	// The rest are absent if the plan has a rate. Peak is measured in a closed loop.
	Peak  *Step      `json:"peak,omitempty"`
	Limit Bottleneck `json:"limit,omitempty"` // of the peak
	Steps []Step     `json:"steps,omitempty"`
	// Bend is the rate of the step at which P99 bends, or 0 if there is none.
	Bend float64 `json:"bend,omitempty"`
}

// A Step is one row at one rate, over several rounds. Times are in nanoseconds.
type Step struct {
	Rate       float64  `json:"rate"`       // scheduled, per second; 0 is as fast as possible
	Throughput Estimate `json:"throughput"` // correct responses a second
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

// Faults counts the requests that got an error or a wrong response.
func (s Step) Faults() int { return s.Errors + s.Wrong }

func (c *Calls) validate() error {
	if c == nil {
		return nil
	}
	if c.ServerCores < 1 || c.ClientCores < 1 {
		return errors.New("its server or client has no cores")
	}
	for _, row := range c.Rows {
		if row.Status.Timed() != (row.Steady != nil) {
			return fmt.Errorf("the status of %s does not agree with its figures", row.Label())
		}
		for _, s := range row.All() {
			if len(s.Throughput.Rounds) == 0 || len(s.ServerCPU.Rounds) == 0 {
				return fmt.Errorf("%s lacks some rounds", row.Label())
			}
		}
	}
	return nil
}
