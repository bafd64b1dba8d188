package lab

import (
	"slices"

	"github.com/wirefit/wirefit/harness/protocol"
)

// A Status is how a codec fared.
type Status string

// The statuses, from best to worst.
const (
	OK      Status = "ok"      // every message came back intact
	Changed Status = "changed" // timed, but some message came back different
	Skipped Status = "skipped" // unavailable, or unable to take the type
	Failed  Status = "failed"  // did not build, refused a message, crashed or hung
)

// Timed reports whether a codec with this status has figures.
func (s Status) Timed() bool { return s == OK || s == Changed }

// A Result is all that a run measured.
type Result struct {
	Setting   Setting
	Workloads []WorkloadResult
}

// Add takes in the result of another plan of the same Lab.
func (r *Result) Add(other *Result) {
	r.Workloads = append(r.Workloads, other.Workloads...)
	r.Setting = r.Setting.merge(other.Setting)
}

// A WorkloadResult is every codec on one workload.
type WorkloadResult struct {
	Name     string `json:"name"`
	Format   string `json:"format"`
	Messages int    `json:"messages"`
	Bytes    int64  `json:"bytes"` // as the decoders read them
	// GeneratedOnly marks a Protobuf message that no plain struct can express.
	GeneratedOnly bool `json:"generated_only,omitempty"`
	// TypeLosses is what the Go type and the format lose whichever codec is used.
	TypeLosses Findings      `json:"type_losses,omitzero"`
	Codecs     []Measurement `json:"codecs"`
	// Control is one of Codecs measured a second time.
	Control *Measurement `json:"control,omitempty"`
}

// A Measurement is one codec on one workload.
type Measurement struct {
	Codec
	Engine  string   `json:"engine,omitempty"` // the implementation that it chose at start-up
	Status  Status   `json:"status"`
	Reason  string   `json:"reason,omitempty"` // for Skipped and Failed
	Changes Findings `json:"changes,omitzero"`

	// The rest is set when Status.Timed.
	EncodedBytes float64  `json:"encoded_bytes,omitempty"` // per message
	Encode       *Figures `json:"encode,omitempty"`
	Decode       *Figures `json:"decode,omitempty"`
}

// Findings are the differences between messages and what came back.
type Findings struct {
	Messages int      `json:"messages"` // how many were affected
	Examples []Change `json:"examples"`
}

// A Change is one difference. Its fields hold the user's text.
type Change struct {
	Where     string `json:"where"`
	Operation string `json:"operation,omitempty"` // "decode" or "encode", if a codec is at fault
	Path      string `json:"path"`
	Kind      string `json:"kind"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

// Figures describe one operation, per message unless stated.
type Figures struct {
	CPU         Estimate `json:"cpu_ns"` // of the whole process, collector included
	Wall        Estimate `json:"wall_ns"`
	FirstCall   float64  `json:"first_call_ns"` // wall time, before any warming up
	Allocs      float64  `json:"allocs"`
	Bytes       float64  `json:"alloc_bytes"`
	Collections float64  `json:"collections_per_window"`
}

func (r *run) result(entrants []*entrant, control *entrant, losses []findings) *Result {
	result := &Result{Setting: r.setting(entrants)}
	for row, w := range r.Workloads {
		wr := WorkloadResult{Name: w.Name, Format: r.Format, Messages: len(w.Messages), Bytes: w.size(), TypeLosses: losses[row].Findings}
		wr.GeneratedOnly = !slices.Contains(r.Types.Roots, w.Type)
		for _, e := range entrants {
			wr.Codecs = append(wr.Codecs, e.measurement(row, wr.Messages))
		}
		if control != nil && control.cells[row].status.Timed() {
			wr.Control = new(control.measurement(row, wr.Messages))
		}
		result.Workloads = append(result.Workloads, wr)
	}
	return result
}

func (e *entrant) measurement(row, messages int) Measurement {
	c := e.cells[row]
	m := Measurement{Codec: e.Codec, Engine: e.engine, Status: c.status, Reason: c.reason, Changes: c.changes.Findings}
	if c.status.Timed() {
		m.EncodedBytes = float64(c.encodedBytes) / float64(messages)
		m.Encode, m.Decode = figures(c.encode), figures(c.decode)
	}
	return m
}

func figures(rounds []protocol.Timing) *Figures {
	var cpu, wall, first, allocs, bytes, collections []float64
	for _, t := range rounds {
		cpu, wall, first = append(cpu, t.CPU), append(wall, t.Wall), append(first, t.FirstCall)
		allocs, bytes, collections = append(allocs, t.Allocs), append(bytes, t.Bytes), append(collections, t.Collections)
	}
	return &Figures{
		CPU:         NewEstimate(cpu),
		Wall:        NewEstimate(wall),
		FirstCall:   NewEstimate(first).Median,
		Allocs:      NewEstimate(allocs).Median,
		Bytes:       NewEstimate(bytes).Median,
		Collections: NewEstimate(collections).Median,
	}
}
