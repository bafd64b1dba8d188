package msgpack

import "github.com/wirefit/wirefit/internal/engine/fault"

const (
	format = "msgpack"
	failed = fault.Failed
)

type (
	// SyntaxError reports malformed input: its Offset, the Path of the value
	// that it is in, and the cause Err. Truncation and false lengths wrap
	// [io.ErrUnexpectedEOF].
	SyntaxError = fault.SyntaxError
	// UnmarshalTypeError reports a Value, at an Offset and Path, that does not fit its Go Type.
	// Err holds the error of the type's own method, if that refused it.
	UnmarshalTypeError = fault.UnmarshalTypeError
	// UnsupportedValueError reports a Go value, at a Path, that cannot be written, and the cause Err.
	UnsupportedValueError = fault.UnsupportedValueError
	// UnsupportedTypeError reports a Go Type that cannot be written or read, its Field and the Reason.
	UnsupportedTypeError = fault.UnsupportedTypeError
	// InvalidUnmarshalError reports a target whose Type is no pointer, or which is nil.
	InvalidUnmarshalError = fault.InvalidUnmarshalError
	// LimitError reports input, at an Offset, that exceeds the Limit of a [Config] whose value is Max.
	LimitError = fault.LimitError
)
