package result

import "github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"

// Behaviour is what is known of a codec beside its speed and what it changed.
type Behaviour struct {
	// NeedsConversion marks a codec that could not take the user's type even with
	// tags added or code generated for it, so that Convert shows its true cost.
	NeedsConversion bool `json:"needs_conversion,omitempty"`
	// StandIn says what was measured in place of the user's type, if anything. Such a row
	// cannot decide the verdict.
	StandIn string `json:"stand_in,omitempty"`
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

// An Exchange says whether a codec and the current one can read each other's output. For
// codecs of different formats all three are false.
type Exchange struct {
	ReadsCurrent bool `json:"reads_current"` // it reads what the current codec wrote
	CurrentReads bool `json:"current_reads"`
	// SameBytes reports that it writes the very bytes of the current codec, apart from the
	// spaces that protojson adds in some builds.
	SameBytes bool `json:"same_bytes"`
}

// An Edge is the outcome for one kind of rare value, which was put into every field of the
// user's type that can hold it.
type Edge struct {
	Name     string `json:"name"`
	Fields   int    `json:"fields"`   // how many were tried
	Affected int    `json:"affected"` // in how many it did not come back
	// First is the change in the first affected field. Its Before and After quote a sample
	// only for a Refusal or a Crash.
	First *Change `json:"first,omitempty"`
}

// A Compression is one algorithm at its default level.
type Compression struct {
	Name  string `json:"name"`
	Alone Packed `json:"per_message"` // each message compressed by itself
	Batch Packed `json:"per_batch"`   // all messages in one stream
}

// Packed is the outcome and the cost of compressing, per message.
type Packed struct {
	Bytes float64 `json:"bytes"`
	CPU   float64 `json:"cpu_ns"`
}

// A Validation is how a getter handled messages that are damaged in one place.
type Validation struct {
	Place  query.Place `json:"place"`
	Faults int         `json:"faults"`
	// Missed names the faults that caused no error: the getter returned a value or none, or
	// crashed.
	Missed []string `json:"missed"`
}
