package protojson

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

const format = "protojson"

// Bad input, and a value that JSON cannot hold, get protobuf-go's own errors. The types here
// are for what that has no error for.

// A LimitError reports input that exceeds a limit of a [Config].
type LimitError struct {
	Format string // the package that returned the error, such as "protojson"
	Limit  string // the field of Config: "MaxDepth", "MaxSize" or "MaxMemory"
	Max    int    // its value
	Offset int64  // where the input exceeds it, or zero if that is not known
}

func (e *LimitError) Error() string { return (*fault.LimitError)(e).Error() }

// As lets [errors.As] match e as the LimitError of another codec or of httpcodec too.
func (e *LimitError) As(target any) bool { return fault.As(e, target) }

// An InvalidUnmarshalError reports a target that is nil.
type InvalidUnmarshalError struct {
	Format string       // the package that returned the error, such as "protojson"
	Type   reflect.Type // of the target; nil if that is an untyped nil
}

func (e *InvalidUnmarshalError) Error() string { return (*fault.InvalidUnmarshalError)(e).Error() }

// As lets [errors.As] match e as the InvalidUnmarshalError of package msgpack or proto too.
func (e *InvalidUnmarshalError) As(target any) bool { return fault.As(e, target) }

// An UnsupportedValueError reports messages that form a cycle.
type UnsupportedValueError struct {
	Format string // the package that returned the error, such as "protojson"
	Path   string // of the value, such as items[2].parent
	Err    error  // the cause
}

func (e *UnsupportedValueError) Error() string { return (*fault.UnsupportedValueError)(e).Error() }

// Unwrap returns Err.
func (e *UnsupportedValueError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the UnsupportedValueError of package msgpack or proto too.
func (e *UnsupportedValueError) As(target any) bool { return fault.As(e, target) }

// An UnsupportedTypeError reports that a [Codec] was given something other than a message.
type UnsupportedTypeError struct {
	Format string       // the package that returned the error, such as "protojson"
	Type   reflect.Type // that is not supported
	Field  string       // always empty
	Reason string       // why, and what to do about it
}

func (e *UnsupportedTypeError) Error() string { return (*fault.UnsupportedTypeError)(e).Error() }

// As lets [errors.As] match e as the UnsupportedTypeError of package msgpack, proto or httpcodec too.
func (e *UnsupportedTypeError) As(target any) bool { return fault.As(e, target) }

func sizeError(limit int) error { return &LimitError{Format: format, Limit: "MaxSize", Max: limit} }
