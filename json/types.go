package json

import std "encoding/json"

// These are the types of encoding/json itself, so values, methods and errors
// pass freely between code that imports either package.
type (
	// RawMessage is an encoded JSON value, kept or written as it is.
	RawMessage = std.RawMessage
	// Number is the text of a JSON number.
	Number = std.Number
	// Token is a [Delim], a bool, a float64, a [Number], a string or nil.
	Token = std.Token
	// Delim is one of [ ] { }.
	Delim = std.Delim

	// Marshaler is a type that encodes itself.
	Marshaler = std.Marshaler
	// Unmarshaler is a type that decodes itself. It must copy what it keeps.
	Unmarshaler = std.Unmarshaler

	// SyntaxError reports input that is not JSON.
	SyntaxError = std.SyntaxError
	// UnmarshalTypeError reports a JSON value that does not fit its Go type.
	UnmarshalTypeError = std.UnmarshalTypeError
	// InvalidUnmarshalError reports a target that is nil or not a pointer.
	InvalidUnmarshalError = std.InvalidUnmarshalError
	// UnsupportedTypeError reports a Go type that JSON cannot hold.
	UnsupportedTypeError = std.UnsupportedTypeError
	// UnsupportedValueError reports a Go value that JSON cannot hold.
	UnsupportedValueError = std.UnsupportedValueError
	// MarshalerError reports the failure of a type's own method.
	MarshalerError = std.MarshalerError
)

// InvalidUTF8Error is never returned.
//
// Deprecated: It exists so that programs written for encoding/json compile.
type InvalidUTF8Error = std.InvalidUTF8Error //nolint:staticcheck // part of the API that this package mirrors

// UnmarshalFieldError is never returned.
//
// Deprecated: It exists so that programs written for encoding/json compile.
type UnmarshalFieldError = std.UnmarshalFieldError //nolint:staticcheck // part of the API that this package mirrors
