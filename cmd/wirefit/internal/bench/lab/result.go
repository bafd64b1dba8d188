package lab

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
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
	Extra    string `json:"extra,omitempty"` // what the row tries, if it enters no score
	Mode     Mode   `json:"mode,omitempty"`  // in which every codec was called
	Messages int    `json:"messages"`
	Bytes    int64  `json:"bytes,omitempty"`          // as the decoders read them
	Minified int64  `json:"minified_bytes,omitempty"` // as JSON
	// OwnBytes reports that the format's referee could not serve, so that each codec
	// was checked and timed on what it wrote itself.
	OwnBytes bool   `json:"own_bytes,omitempty"`
	Schema   string `json:"schema,omitempty"` // the .proto file that was derived for a user
	// GeneratedOnly marks a Protobuf message that no plain struct can express.
	GeneratedOnly bool `json:"generated_only,omitempty"`
	// TypeLosses is what the Go type loses whichever codec is used.
	TypeLosses Findings `json:"type_losses,omitzero"`
	// FormatLosses is what the format loses beyond that, even with its referee.
	FormatLosses Findings      `json:"format_losses,omitzero"`
	Codecs       []Measurement `json:"codecs"`
	// Control is one of Codecs measured a second time.
	Control *Measurement `json:"control,omitempty"`
	Limits  *Limits      `json:"limits,omitempty"`
}

// A Measurement is one codec on one workload.
type Measurement struct {
	Codec
	Mode   Mode   `json:"mode,omitempty"`
	Engine string `json:"engine,omitempty"` // the implementation that it chose at start-up
	Status Status `json:"status"`
	// Reason explains Skipped and Failed. It quotes no sample: a codec's own words,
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

	// Only a plan with a Current codec fills the rest, and only in the plain mode.
	Behaviour
	Modes []Measurement `json:"modes,omitempty"` // the same codec in other modes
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
	Stream   = protocol.Stream
	Parallel = protocol.Parallel
	Get      = protocol.Get
)

// Behaviour is what is known of a codec beside its speed and what it changed.
type Behaviour struct {
	// NeedsConversion marks a codec that could not take the user's type even with
	// tags added or code generated for it, so that Convert shows its true cost.
	NeedsConversion bool `json:"needs_conversion,omitempty"`
	// HasCode marks a generator whose code the user's type has already.
	HasCode bool `json:"has_code,omitempty"`
	// Unstable marks a codec that wrote other bytes for the same value in another run.
	Unstable bool      `json:"unstable_output,omitempty"`
	Exchange *Exchange `json:"exchange,omitempty"` // nil if it could not be tried
	Edges    []Edge    `json:"edges,omitempty"`

	Compressed []Compression `json:"compressed,omitempty"`
	PeakMemory float64       `json:"peak_memory_bytes,omitempty"` // of a whole timing process
	// Retained is the heap that one decoded message keeps alive.
	Retained float64 `json:"retained_bytes,omitempty"`
}

// An Exchange is how a codec and the current one get on. Between two formats all
// three are false without a trial.
type Exchange struct {
	ReadsCurrent bool `json:"reads_current"` // it reads what the current codec wrote
	CurrentReads bool `json:"current_reads"`
	SameBytes    bool `json:"same_bytes"` // it writes the very bytes of the current codec
}

// An Edge is what became of one kind of rare value, which was put into the fields of
// the user's type that can hold it.
type Edge struct {
	Name     string `json:"name"`
	Fields   int    `json:"fields"`   // how many were tried
	Affected int    `json:"affected"` // in how many it did not come back
	// First is about the first of those. Its Before and After quote a sample only
	// for a Refusal or a Crash.
	First *Change `json:"first,omitempty"`
}

// Findings are the differences between messages and what came back.
type Findings struct {
	Messages int      `json:"messages"`       // how many suffered a change that is not harmless
	Examples []Change `json:"examples"`       // one for each path and kind, the gravest first
	More     int      `json:"more,omitempty"` // paths and kinds beyond Examples
	// Veiled is the same without the keys inside values that the type does not describe,
	// which may be ids or names. It is nil if no path has such a key.
	Veiled *Findings `json:"veiled,omitempty"`
}

// A Change is one kind of difference at one path, with its first example.
type Change struct {
	Where     string `json:"where,omitempty"`     // file and line
	Operation string `json:"operation,omitempty"` // "decode" or "encode", if a codec is at fault
	Path      string `json:"path"`
	Kind      Kind   `json:"kind"`
	Count     int    `json:"count"` // of messages
	// Before and After quote the samples. Either is empty for a key that is absent.
	// After a Refusal or a Crash, After has the codec's words.
	Before string `json:"before"`
	After  string `json:"after"`
}

// A Kind says how grave a Change is.
type Kind string

// The kinds of change, gravest first.
const (
	Crash    Kind = "crash" // a panic, the death of the process, or a hang
	Refusal  Kind = "refusal"
	Value    Kind = "value"
	Presence Kind = "presence" // a key came or went, or null and empty traded places
	Spelling Kind = "spelling" // other text for the same string or number
	Order    Kind = "order"    // of the keys of an object
)

// Harmless reports whether the message still means the same.
func (k Kind) Harmless() bool { return k == Spelling || k == Order }

// Figures describe one operation, per message unless stated.
type Figures struct {
	CPU         Estimate `json:"cpu_ns"` // of the whole process, collector included
	Wall        Estimate `json:"wall_ns"`
	FirstCall   float64  `json:"first_call_ns"` // wall time, before any warming up
	Allocs      float64  `json:"allocs"`
	Bytes       float64  `json:"alloc_bytes"`
	Collections float64  `json:"collections_per_window"`
}
