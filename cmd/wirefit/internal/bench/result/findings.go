package result

import "slices"

// Findings are the differences between messages and what came back.
type Findings struct {
	Messages int      `json:"messages"`       // how many had a change that is not harmless
	Examples []Change `json:"examples"`       // one for each path and kind, the most severe first
	More     int      `json:"more,omitempty"` // paths and kinds beyond Examples
	// Redacted is the same without the keys inside values that the type does not describe,
	// which may be ids or names. It is nil if no path has such a key. Version 1 of the saved
	// form fixes its JSON name.
	Redacted *Findings `json:"veiled,omitempty"`
}

// A Change is one kind of difference at one path, with its first example.
type Change struct {
	Where     string `json:"where,omitempty"`     // file and line
	Operation string `json:"operation,omitempty"` // "decode" or "encode", if a codec is at fault
	Path      string `json:"path"`
	Kind      Kind   `json:"kind"`
	Count     int    `json:"count"` // of messages
	// Before and After quote the samples. Either is empty for a key that is absent. For a
	// Refusal or a Crash, After is the codec's error message.
	Before string `json:"before"`
	After  string `json:"after"`
}

// A Kind says how severe a Change is.
type Kind string

// The kinds of change, the most severe first.
const (
	Crash     Kind = "crash" // a panic, an exit of the process, or a hang
	Refusal   Kind = "refusal"
	Value     Kind = "value"
	Field     Kind = "field"     // a key was dropped, with a value that is not empty
	Precision Kind = "precision" // a number or a time was rounded
	TimeZone  Kind = "time-zone" // the same instant with another offset
	Presence  Kind = "presence"  // an empty value was removed, a key was added, or null and empty were swapped
	Spelling  Kind = "spelling"  // other text for the same string or number
	Order     Kind = "order"     // of the keys of an object
)

// Compare orders kinds, the most severe first. One that is unknown comes before all.
func (k Kind) Compare(other Kind) int {
	kinds := []Kind{Crash, Refusal, Value, Field, Precision, TimeZone, Presence, Spelling, Order}
	return slices.Index(kinds, k) - slices.Index(kinds, other)
}

// Harmless reports whether the message still means the same.
func (k Kind) Harmless() bool { return k == Spelling || k == Order }
