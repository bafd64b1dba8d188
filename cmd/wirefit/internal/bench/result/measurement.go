package result

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// A Status is the outcome for a codec.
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

// A Measurement is one codec on one workload.
type Measurement struct {
	codecs.Codec
	Mode   Mode   `json:"mode,omitempty"`
	Engine string `json:"engine,omitempty"` // the implementation that it chose at start-up
	Status Status `json:"status"`
	// Reason explains Skipped and Failed. It quotes no sample. A codec's own error messages,
	// which may, are in Changes.
	Reason  string   `json:"reason,omitempty"`
	Changes Findings `json:"changes,omitzero"`

	// The rest is set when Status.Timed. A codec or a mode that does only one of
	// the two operations lacks the other.
	EncodedBytes float64  `json:"encoded_bytes,omitempty"` // per message
	Encode       *Figures `json:"encode,omitempty"`
	Decode       *Figures `json:"decode,omitempty"`
	// Aliases marks a codec whose decoded values point into its input.
	Aliases bool `json:"aliases_input,omitempty"`
	// Validates is set for a getter.
	Validates []Validation `json:"validates,omitempty"`

	// Only a plan with a Current codec fills Behaviour, and only in the plain mode.
	Behaviour
	// Modes has the same codec in other modes, or for [Recycle] its [codecs.Entry.Recycler].
	Modes []Measurement `json:"modes,omitempty"`
}

// Label is the codec's name, and its mode if that is not the plain one.
func (m Measurement) Label() string {
	if m.Mode == Plain {
		return m.Name
	}
	return m.Name + "+" + string(m.Mode)
}

// In returns the same codec in another mode, if that was timed.
func (m Measurement) In(mode Mode) (Measurement, bool) {
	i := slices.IndexFunc(m.Modes, func(other Measurement) bool { return other.Mode == mode && other.Status.Timed() })
	if i < 0 {
		return Measurement{}, false
	}
	return m.Modes[i], true
}

// A Mode is a way of calling a codec.
type Mode = protocol.Mode

// The modes.
const (
	Plain    = protocol.Plain
	Handler  = protocol.Handler
	Convert  = protocol.Convert
	Reuse    = protocol.Reuse
	ZeroCopy = protocol.ZeroCopy
	Recycle  = protocol.Recycle
	Stream   = protocol.Stream
	Parallel = protocol.Parallel
	Get      = protocol.Get
)

// Figures describe one operation, per message unless stated.
type Figures struct {
	CPU         Estimate `json:"cpu_ns"` // of the whole process, collector included
	Wall        Estimate `json:"wall_ns"`
	FirstCall   float64  `json:"first_call_ns"` // wall time, before any warming up
	Allocs      float64  `json:"allocs"`
	Bytes       float64  `json:"alloc_bytes"`
	Collections float64  `json:"collections_per_window"`
}
