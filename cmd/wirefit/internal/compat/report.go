package compat

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A Report is the result of a comparison. Its JSON is documented in docs/data.md.
type Report struct {
	Old      string         `json:"old"`
	New      string         `json:"new"`
	Formats  []model.Format `json:"formats"`
	Messages int            `json:"messages"`
	Enums    int            `json:"enums"`
	RPCs     int            `json:"rpcs,omitempty"`
	Partial  bool           `json:"partial,omitempty"` // the notes name something that was not compared
	Changes  []Change       `json:"changes"`           // the most severe first
	Notes    []string       `json:"notes,omitempty"`
}

// Breaking counts the changes that break something.
func (r *Report) Breaking() (n int) {
	for _, change := range r.Changes {
		if change.Verdict == Break {
			n++
		}
	}
	return n
}

// Count returns how many changes have a verdict in a format and direction.
func (r *Report) Count(f model.Format, d Direction, v Verdict) (n int) {
	for _, change := range r.Changes {
		if slices.ContainsFunc(change.Results, func(r Result) bool { return r.Format == f && r.Direction == d && r.Verdict == v }) {
			n++
		}
	}
	return n
}

// A Change is all that differs in one field, enum value, message, enum or RPC.
type Change struct {
	Name    string   `json:"name"`
	Source  string   `json:"source"`
	Kinds   []string `json:"kinds"`
	Summary string   `json:"summary"`
	Verdict Verdict  `json:"verdict"` // the worst of the results
	Advice  string   `json:"advice,omitempty"`
	Results []Result `json:"results"`
}

func (c *Change) add(kind, format string, args ...any) {
	if c.Summary != "" {
		c.Summary += "; "
	}
	c.Summary += fmt.Sprintf(format, args...)
	if !slices.Contains(c.Kinds, kind) {
		c.Kinds = append(c.Kinds, kind)
	}
}

// A Result is what a change does in one format and direction.
type Result struct {
	Format    model.Format `json:"format"`
	Direction Direction    `json:"direction"`
	Verdict   Verdict      `json:"verdict"`
	Evidence  []Evidence   `json:"evidence,omitempty"`
}

// Evidence is one message that was written and read.
type Evidence struct {
	Assuming string `json:"supposing,omitempty"` // a third version of the schema that takes part
	Writes   string `json:"writes,omitempty"`
	Data     string `json:"data,omitempty"` // JSON as it is, other formats in hexadecimal
	Reads    string `json:"reads,omitempty"`
	Error    string `json:"error,omitempty"`
	Note     string `json:"note,omitempty"`
}

// A Direction says who writes and who reads.
type Direction string

// The directions.
const (
	OldToNew Direction = "old-to-new"
	NewToOld Direction = "new-to-old"
)

// Directions lists both.
var Directions = []Direction{OldToNew, NewToOld}

// A Verdict says how severe a change is.
type Verdict uint8

// The verdicts.
const (
	Safe    Verdict = iota
	Warning         // no value is misread yet, but it needs care
	Unknown         // it depends on the user's code, which is not run
	Break
)

func (v Verdict) String() string { return [...]string{"safe", "warning", "unknown", "break"}[v] }

// MarshalText returns the name of the verdict.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }
