package advise

import "github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"

// Needs are the user's constraints. The zero value has none.
type Needs struct {
	Use           Use    `json:"use,omitempty"`
	CrossLanguage bool   `json:"cross_language,omitempty"`
	Readable      bool   `json:"readable,omitempty"`
	NoCodegen     bool   `json:"no_codegen,omitempty"`
	NoUnsafe      bool   `json:"no_unsafe,omitempty"`
	Strict        bool   `json:"strict,omitempty"`
	Arch          string `json:"arch,omitempty"` // where the service runs, as GOARCH
	// Accept has the kinds of loss that count against nothing.
	Accept []loss.Kind `json:"accept,omitempty"`
}

// A Use is what the messages are for.
type Use string

// The uses.
const (
	PublicAPI Use = "public-api"
	RPC       Use = "rpc"
	Queue     Use = "queue"
	Cache     Use = "cache"
	Log       Use = "log"
)

// A Verdict says what to do. Its text is in whole sentences unless stated, may
// name paths and types, and never quotes a sample's values.
type Verdict struct {
	Needs Needs `json:"needs"`
	Pick  Pick  `json:"pick"`
	// Options has one for each Action, in their order.
	Options []Option `json:"options"`
	// ByUse has the pick for each use, if Needs names none. Pick is then the one
	// that suits them all.
	ByUse    []Pick      `json:"by_use,omitempty"`
	Excluded []Exclusion `json:"excluded,omitempty"`
	Caveats  []string    `json:"caveats,omitempty"`
	// Formulas show how the savings were calculated, with their inputs.
	Formulas []string `json:"formulas,omitempty"`
}

// An Action is how much has to change.
type Action string

// The actions, from the least work to the most.
const (
	Keep         Action = "keep"
	ChangeImport Action = "import"
	ChangeFormat Action = "format"
)

// A Pick is the option to take.
type Pick struct {
	Use     Use      `json:"use,omitempty"`
	Action  Action   `json:"move"`
	Codec   string   `json:"codec"`
	Summary string   `json:"summary"` // one line of at most 80 columns
	Reasons []string `json:"reasons"` // the most important first
	Blocked *Blocked `json:"blocked,omitempty"`
}

// Blocked is the codec that would be picked if some kinds of loss were accepted.
type Blocked struct {
	Use     Use         `json:"use,omitempty"`
	Accept  []loss.Kind `json:"accept"` // with those that are accepted already
	Codec   string      `json:"codec"`
	Savings *Savings    `json:"savings,omitempty"`
}

// An Option is the best codec for one Action.
type Option struct {
	Action Action `json:"move"`
	Title  string `json:"title"` // such as "Change one import and keep the bytes"
	// Codec is empty if none qualifies, and then only Unavailable follows.
	Codec       string `json:"codec,omitempty"`
	Unavailable string `json:"unavailable,omitempty"`

	Speedup float64 `json:"speedup,omitempty"` // the current codec's CPU time over this one's
	Size    float64 `json:"size,omitempty"`    // this one's bytes over the current codec's
	// Gain, Risk and Work are phrases that fit 88 columns each.
	Gain       string   `json:"gain,omitempty"`
	Risk       string   `json:"risk,omitempty"`
	Work       string   `json:"work,omitempty"`
	Conditions []string `json:"conditions,omitempty"` // the risks in full
	Code       string   `json:"code,omitempty"`       // the lines of Go to write, at most eight
	Savings    *Savings `json:"savings,omitempty"`
}

// An Exclusion is a codec that the rules exclude.
type Exclusion struct {
	Codec  string `json:"codec"`
	Reason string `json:"reason"` // a phrase
}

// Savings are what an option saves the whole service. They are negative where it
// costs more.
type Savings struct {
	Summary string `json:"summary"` // a phrase that fits 88 columns
	// ServiceCPU is the fraction of all CPU that is saved, if the share that goes
	// to serialization is known.
	ServiceCPU *float64 `json:"service_cpu,omitempty"`
	// Traffic has a line for raw messages and one for each compression, if the rate
	// is known.
	Traffic []Traffic `json:"traffic,omitempty"`
}

// Traffic is what is saved at the given rate with one kind of compression.
type Traffic struct {
	Compression string  `json:"compression"` // "none", "gzip" or "zstd", per message
	Cores       float64 `json:"cores"`       // compressing included
	BytesPerDay float64 `json:"bytes_per_day"`
	TransferNS  float64 `json:"transfer_ns"` // per message
	CostPerYear float64 `json:"cost_per_year"`
}
