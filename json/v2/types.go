//go:build go1.27 && goexperiment.jsonv2

package json

import std "encoding/json/v2"

// These are the types of encoding/json/v2 itself, so options, methods and errors pass
// freely between code that imports either package.
type (
	// Options configure a call. Those of jsontext and of encoding/json are of this type too.
	Options = std.Options

	// Marshaler is a type that returns its own encoding.
	Marshaler = std.Marshaler
	// MarshalerTo is a type that writes itself to an Encoder.
	MarshalerTo = std.MarshalerTo
	// Unmarshaler is a type that decodes itself. It must copy what it keeps.
	Unmarshaler = std.Unmarshaler
	// UnmarshalerFrom is a type that reads itself from a Decoder.
	UnmarshalerFrom = std.UnmarshalerFrom

	// Marshalers is a list of functions that encode chosen types.
	Marshalers = std.Marshalers
	// Unmarshalers is a list of functions that decode chosen types.
	Unmarshalers = std.Unmarshalers

	// SemanticError reports a JSON value and a Go value that do not fit each other.
	SemanticError = std.SemanticError
)

// ErrUnknownName is the cause of the [SemanticError] that [RejectUnknownMembers] asks for.
var ErrUnknownName = std.ErrUnknownName
