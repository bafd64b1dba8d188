// Package result holds what was measured, as plain data: the figures and findings of bench,
// suite, load and sweep, the statistics on them, and the files in which they are saved.
// It starts no process. Advice and reports are drawn from these types alone.
package result

import "slices"

// A Run is all that was measured for one plan, or for several.
type Run struct {
	Setting   Setting
	Workloads []Workload
}

// Add merges in the result of another plan that ran on the same machine.
func (r *Run) Add(other *Run) {
	r.Workloads = append(r.Workloads, other.Workloads...)
	r.Setting = r.Setting.merge(other.Setting)
}

// A Workload is the result of every codec on one workload, in one format.
type Workload struct {
	Name     string `json:"name"`
	Format   string `json:"format"`
	Extra    string `json:"extra,omitempty"` // what the row tries, if it enters no score
	Mode     Mode   `json:"mode,omitempty"`  // in which every codec was called
	Messages int    `json:"messages"`
	Bytes    int64  `json:"bytes,omitempty"`          // as the decoders read them
	Minified int64  `json:"minified_bytes,omitempty"` // as JSON
	// OwnBytes reports that the format's reference implementation could not encode the
	// messages, so each codec was checked and timed on its own output.
	OwnBytes bool   `json:"own_bytes,omitempty"`
	Schema   string `json:"schema,omitempty"` // the .proto file that was derived for a user
	// GeneratedOnly marks a Protobuf message that no plain struct can express.
	GeneratedOnly bool `json:"generated_only,omitempty"`
	// TypeLosses is what the Go type loses whichever codec is used.
	TypeLosses Findings `json:"type_losses,omitzero"`
	// FormatLosses is what the format loses beyond that, even with its reference
	// implementation.
	FormatLosses Findings      `json:"format_losses,omitzero"`
	Codecs       []Measurement `json:"codecs"`
	// Control is one of Codecs measured a second time.
	Control *Measurement `json:"control,omitempty"`
	Limits  *Limits      `json:"limits,omitempty"`
}

// Limits are the cost of producing a codec's results without parsing or formatting. Either is
// nil if it could not be measured.
type Limits struct {
	// Value is a deep copy of the value by typed code, with an allocation for each string,
	// slice, map and pointer. A decoder that allocates less often can beat it.
	Value *Figures `json:"deep_copy,omitempty"`
	// Bytes is a copy of the encoded message into a fresh buffer.
	Bytes *Figures `json:"copy_bytes,omitempty"`
	// Reason says why there are neither.
	Reason string `json:"reason,omitempty"`
}

// Timed reports whether any codec has figures.
func (r *Run) Timed() bool {
	return slices.ContainsFunc(r.Workloads, func(w Workload) bool { return anyTimed(w.Codecs) })
}

func anyTimed(list []Measurement) bool {
	return slices.ContainsFunc(list, func(m Measurement) bool { return m.Status.Timed() })
}
