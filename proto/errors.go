package proto

import (
	"errors"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

const format = "proto"

type (
	// SyntaxError reports malformed input: its Offset, the Path of the field
	// that it is in, and the cause Err. Truncation and false lengths wrap
	// [io.ErrUnexpectedEOF].
	SyntaxError = fault.SyntaxError
	// UnmarshalTypeError reports a Value, at an Offset and Path, that does not fit its Go Type.
	UnmarshalTypeError = fault.UnmarshalTypeError
	// UnsupportedValueError reports a Go value, at a Path, that cannot be written, and the cause Err.
	UnsupportedValueError = fault.UnsupportedValueError
	// UnsupportedTypeError reports a Go Type with no mapping or a bad tag, its Field and the Reason.
	UnsupportedTypeError = fault.UnsupportedTypeError
	// InvalidUnmarshalError reports a target whose Type is no pointer, or which is nil.
	InvalidUnmarshalError = fault.InvalidUnmarshalError
	// LimitError reports input, at an Offset, that exceeds the Limit of a [Config] whose value is Max.
	LimitError = fault.LimitError
)

// ErrInvalidUTF8 is the cause of the error for a string that is not UTF-8.
var ErrInvalidUTF8 = errors.New("invalid UTF-8 in a string")

// A RequiredError reports a required field that is not set.
type RequiredError struct {
	Path string // of the field, or of the message that protobuf-go checked
	Err  error  // what protobuf-go said, if it made the check
}

func (e *RequiredError) Error() string {
	if e.Err != nil {
		return e.Err.Error()
	}
	return "proto: required field " + e.Path + " is not set"
}

func (e *RequiredError) Unwrap() error { return e.Err }
