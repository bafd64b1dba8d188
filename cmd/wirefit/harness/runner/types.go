package runner

import "encoding/json"

// Types are those that a process can measure, by the names that rows give.
type Types map[string]Type

// A Type is the Go type that a codec takes. Its values come from sources and are
// shown as JSON, both by code that owes nothing to the codec.
type Type struct {
	New func() any // returns a pointer to a fresh value
	// Bridge is set where the type stands in for the user's own.
	Bridge *Bridge
	// Load and Show replace encoding/json for a type whose sources are Protobuf.
	Load func(source []byte, v any) error
	Show func(v any) ([]byte, error)
	// Audit, if set, refuses a decoded value that holds more than would be shown.
	Audit func(v any) error
	// Copy, if set, returns a copy of a value that shares no memory with it.
	Copy func(v any) any
}

// A Bridge converts between the user's own type and the one that a codec takes.
type Bridge struct {
	New  func() any // returns a pointer to a fresh value of the user's type
	To   func(own any) (any, error)
	From func(v, own any) error
}

// NewBridge returns the Bridge for a pair of generated functions.
func NewBridge[Own, Carrier any](to func(*Own) (*Carrier, error), from func(*Carrier, *Own) error) *Bridge {
	return &Bridge{
		New:  func() any { return new(Own) },
		To:   func(own any) (any, error) { return to(own.(*Own)) },
		From: func(v, own any) error { return from(v.(*Carrier), own.(*Own)) },
	}
}

// own returns the user's own type.
func (t Type) own() Type {
	if t.Bridge == nil {
		return t
	}
	return Type{New: t.Bridge.New}
}

// Value returns a fresh value filled from a source.
func (t Type) Value(source []byte) (any, error) {
	load, v := t.Load, t.own().New()
	if load == nil {
		load = json.Unmarshal
	}
	if err := load(source, v); err != nil || t.Bridge == nil {
		return v, err
	}
	return t.Bridge.To(v)
}

// JSON renders a value, so that two can be compared.
func (t Type) JSON(v any) ([]byte, error) {
	if t.Audit != nil {
		if err := t.Audit(v); err != nil {
			return nil, err
		}
	}
	switch {
	case t.Show != nil:
		return t.Show(v)
	case t.Bridge == nil:
		return json.Marshal(v)
	}
	own := t.Bridge.New()
	if err := t.Bridge.From(v, own); err != nil {
		return nil, err
	}
	return json.Marshal(own)
}
