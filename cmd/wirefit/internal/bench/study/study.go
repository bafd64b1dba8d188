// Package study holds all that one run of bench found, in the form in which it is
// saved. Advice and reports are drawn from a Study and from nothing else.
package study

import (
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// Version is that of the saved form. It rises when a field changes its meaning or
// goes away.
const Version = 1

// A Study is every codec on the user's data.
type Study struct {
	Version int         `json:"version"`
	Created time.Time   `json:"created"`
	Setting lab.Setting `json:"setting"`
	Input   Input       `json:"input"`
	Current string      `json:"current"` // the codec in use today, which is among Codecs

	// TypeLosses is what the Go type loses even with encoding/json.
	TypeLosses lab.Findings `json:"type_losses,omitzero"`
	// TypeLimits gives the causes that inference knows for them.
	TypeLimits []Limit           `json:"type_limits,omitempty"`
	Formats    []Format          `json:"formats"`
	Codecs     []lab.Measurement `json:"codecs"`
	// Control is one of Codecs measured a second time, which shows the noise.
	Control  *lab.Measurement `json:"control,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
}

// Input describes what was measured.
type Input struct {
	Name      string   `json:"name"` // for a title
	Paths     []string `json:"paths"`
	Messages  int      `json:"messages"` // measured
	Total     int      `json:"total_messages"`
	Skipped   int      `json:"skipped"`
	Minified  float64  `json:"minified_bytes"`      // per message, as JSON
	Generated bool     `json:"generated,omitempty"` // there were no samples
	// At most one of the next three is set. With none, the types were inferred.
	Type    string `json:"type,omitempty"`    // the user's Go type: import/path.Name
	Message string `json:"message,omitempty"` // the user's Protobuf message: shop.Order
	Untyped bool   `json:"untyped,omitempty"` // decoded into any
	// Numbered reports that the user's type or schema already has field numbers.
	Numbered bool     `json:"numbered,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// A Limit is something in the samples that the inferred type cannot keep.
type Limit struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Format is what holds for all of its codecs.
type Format struct {
	Name string `json:"name"`
	// Losses is what it loses beyond TypeLosses, even with its referee. No codec is
	// blamed for that, but it is a condition of choosing any of them.
	Losses lab.Findings `json:"losses,omitzero"`
	Schema string       `json:"schema,omitempty"` // the .proto file that was derived
}

// Codec returns the measurement of the codec with that name.
func (s *Study) Codec(name string) (lab.Measurement, bool) {
	i := slices.IndexFunc(s.Codecs, func(m lab.Measurement) bool { return m.Name == name })
	if i < 0 {
		return lab.Measurement{}, false
	}
	return s.Codecs[i], true
}
