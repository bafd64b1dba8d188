package runner

import "encoding/json"

// Types holds the types that a process can measure, keyed by [protocol.Row.Type].
type Types map[string]Type

// A Type is the Go type that a codec takes. Its values are loaded from source messages and
// rendered as JSON, both without using the codec under test.
type Type struct {
	New func() any // returns a pointer to a fresh value
	// Bridge is set if the codec takes a wire type in place of the user's type.
	Bridge *Bridge
	// Load and Show replace encoding/json for a type whose sources are Protobuf.
	Load func(source []byte, v any) error
	Show func(v any) ([]byte, error)
	// Validate, if set, returns an error for a decoded value that holds data which its JSON
	// would not show, such as unknown Protobuf fields.
	Validate func(v any) error
	// Copy, if set, returns a copy of a value that shares no memory with it.
	Copy func(v any) any
}

// A Bridge converts between the user's type and the wire type that a codec takes.
type Bridge struct {
	New  func() any // returns a pointer to a fresh value of the user's type
	To   func(user any) (any, error)
	From func(v, user any) error
}

// NewBridge returns the Bridge for a pair of generated functions.
func NewBridge[User, Wire any](to func(*User) (*Wire, error), from func(*Wire, *User) error) *Bridge {
	return &Bridge{
		New:  func() any { return new(User) },
		To:   func(user any) (any, error) { return to(user.(*User)) },
		From: func(v, user any) error { return from(v.(*Wire), user.(*User)) },
	}
}

// userType returns the user's type, which is t itself if there is no Bridge.
func (t Type) userType() Type {
	if t.Bridge == nil {
		return t
	}
	return Type{New: t.Bridge.New}
}

// Value returns a fresh value filled from a source.
func (t Type) Value(source []byte) (any, error) {
	load, v := t.Load, t.userType().New()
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
	if t.Validate != nil {
		if err := t.Validate(v); err != nil {
			return nil, err
		}
	}
	switch {
	case t.Show != nil:
		return t.Show(v)
	case t.Bridge == nil:
		return json.Marshal(v)
	}
	user := t.Bridge.New()
	if err := t.Bridge.From(v, user); err != nil {
		return nil, err
	}
	return json.Marshal(user)
}
