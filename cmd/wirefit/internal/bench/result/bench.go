package result

import (
	"maps"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Bench is the result of wirefit bench: every codec on the user's data.
type Bench struct {
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	Setting Setting   `json:"setting"`
	Input   Input     `json:"input"`
	Current string    `json:"current"` // the codec in use today, which is among Codecs

	// TypeLosses is what the Go type loses even with encoding/json.
	TypeLosses Findings `json:"type_losses,omitzero"`
	// TypeLimits gives the causes that inference knows for them.
	TypeLimits []TypeLimit   `json:"type_limits,omitempty"`
	Formats    []Format      `json:"formats"`
	Codecs     []Measurement `json:"codecs"`
	// Control is one of Codecs measured a second time, which shows the noise.
	Control  *Measurement `json:"control,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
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
	// At most one of the next three is set, but a generated Go type has a Message too. With
	// none, the types were inferred.
	Type    string `json:"type,omitempty"`    // the user's Go type: import/path.Name
	Message string `json:"message,omitempty"` // the user's Protobuf message: shop.Order
	Untyped bool   `json:"untyped,omitempty"` // decoded into any
	// Numbered reports that the user's type or schema already has field numbers.
	Numbered bool     `json:"numbered,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// A TypeLimit is something in the samples that the inferred type cannot keep.
type TypeLimit struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Format has the findings that apply to all codecs of one format.
type Format struct {
	Name string `json:"name"`
	// Losses is what it loses beyond TypeLosses, even with its reference implementation. No
	// codec is blamed for that, but it is a condition of choosing any of them.
	Losses Findings `json:"losses,omitzero"`
	Schema string   `json:"schema,omitempty"` // the .proto file that was derived
}

// Codec returns the measurement of the codec with that name.
func (b *Bench) Codec(name string) (Measurement, bool) {
	i := slices.IndexFunc(b.Codecs, func(m Measurement) bool { return m.Name == name })
	if i < 0 {
		return Measurement{}, false
	}
	return b.Codecs[i], true
}

// NewBench gathers the results of one workload in all its formats.
func NewBench(input Input, current string, res *Run) *Bench {
	b := &Bench{Version: Version, Created: time.Now().UTC().Truncate(time.Second), Setting: res.Setting, Input: input, Current: current}
	for _, w := range res.Workloads {
		b.Input.Messages, b.Input.Total = w.Messages, max(input.Total, w.Messages)
		b.Input.Minified = float64(w.Minified) / float64(w.Messages)
		b.Formats = append(b.Formats, Format{Name: w.Format, Losses: w.FormatLosses, Schema: w.Schema})
		b.Codecs = append(b.Codecs, w.Codecs...)
		if len(w.TypeLosses.Examples) > 0 {
			b.TypeLosses = w.TypeLosses
		}
		if w.Control != nil {
			b.Control = w.Control
		}
		if w.OwnBytes && len(w.Codecs) > 1 {
			b.Input.Notes = append(b.Input.Notes, "Each "+w.Format+" codec was checked and timed on its own bytes, since no one encoding suits them all.")
		}
	}
	b.Input.Notes = append(b.Input.Notes, standInNotes(b.Codecs)...)
	return b
}

// standInNotes has a sentence for each thing that was measured in place of the user's type.
func standInNotes(list []Measurement) (notes []string) {
	names := map[string][]string{}
	for _, m := range list {
		if m.StandIn != "" {
			names[m.StandIn] = append(names[m.StandIn], m.Name)
		}
	}
	for _, standIn := range slices.Sorted(maps.Keys(names)) {
		notes = append(notes, text.List(names[standIn], len(list))+" ran on a stand-in, which cannot decide the verdict: "+standIn+".")
	}
	return notes
}

// Timed reports whether any codec has figures.
func (b *Bench) Timed() bool { return anyTimed(b.Codecs) }
