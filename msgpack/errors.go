package msgpack

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

const (
	format = "msgpack"
	failed = fault.Failed
)

// The error types are declared here, and not as aliases, so that go doc shows their
// members. Package fault has their messages.

// A SyntaxError reports malformed input. If the input is truncated, or declares a length
// that it does not have, the error wraps [io.ErrUnexpectedEOF].
type SyntaxError struct {
	Format string // the package that returned the error, such as "msgpack"
	Offset int64  // in bytes, from the start of the input or the stream
	Path   string // of the value that it is in, such as items[2].name
	Err    error  // the cause
}

func (e *SyntaxError) Error() string { return (*fault.SyntaxError)(e).Error() }

// Unwrap returns Err.
func (e *SyntaxError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the SyntaxError of package proto too.
func (e *SyntaxError) As(target any) bool { return fault.As(e, target) }

// An UnmarshalTypeError reports a well-formed value that does not fit its Go type.
type UnmarshalTypeError struct {
	Format string       // the package that returned the error, such as "msgpack"
	Offset int64        // of the value, in bytes from the start of the input or the stream
	Path   string       // of the value, such as items[2].name
	Value  string       // a description, such as "integer 300"
	Type   reflect.Type // that it does not fit
	Err    error        // the cause, such as the error of the type's own method; may be nil
}

func (e *UnmarshalTypeError) Error() string { return (*fault.UnmarshalTypeError)(e).Error() }

// Unwrap returns Err.
func (e *UnmarshalTypeError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the UnmarshalTypeError of package proto too.
func (e *UnmarshalTypeError) As(target any) bool { return fault.As(e, target) }

// An InvalidUnmarshalError reports a target that is nil or not a pointer.
type InvalidUnmarshalError struct {
	Format string       // the package that returned the error, such as "msgpack"
	Type   reflect.Type // of the target; nil if that is an untyped nil
}

func (e *InvalidUnmarshalError) Error() string { return (*fault.InvalidUnmarshalError)(e).Error() }

// As lets [errors.As] match e as the InvalidUnmarshalError of package proto too.
func (e *InvalidUnmarshalError) As(target any) bool { return fault.As(e, target) }

// An UnsupportedValueError reports a Go value that cannot be written.
type UnsupportedValueError struct {
	Format string // the package that returned the error, such as "msgpack"
	Path   string // of the value, such as Items[2].Name
	Err    error  // the cause
}

func (e *UnsupportedValueError) Error() string { return (*fault.UnsupportedValueError)(e).Error() }

// Unwrap returns Err.
func (e *UnsupportedValueError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the UnsupportedValueError of package proto too.
func (e *UnsupportedValueError) As(target any) bool { return fault.As(e, target) }

// An UnsupportedTypeError reports a Go type that cannot be written or read, or a bad tag.
type UnsupportedTypeError struct {
	Format string       // the package that returned the error, such as "msgpack"
	Type   reflect.Type // that is not supported
	Field  string       // that has the type, such as shop.Order.Items; may be empty
	Reason string       // why, and what to do about it
}

func (e *UnsupportedTypeError) Error() string { return (*fault.UnsupportedTypeError)(e).Error() }

// As lets [errors.As] match e as the UnsupportedTypeError of package proto or httpcodec too.
func (e *UnsupportedTypeError) As(target any) bool { return fault.As(e, target) }

// A LimitError reports input that exceeds a limit of a [Config].
type LimitError struct {
	Format string // the package that returned the error, such as "msgpack"
	Limit  string // the field of Config: "MaxDepth", "MaxSize" or "MaxMemory"
	Max    int    // its value
	Offset int64  // where the input exceeds it, or zero if that is not known
}

func (e *LimitError) Error() string { return (*fault.LimitError)(e).Error() }

// As lets [errors.As] match e as the LimitError of package json, proto or httpcodec too.
func (e *LimitError) As(target any) bool { return fault.As(e, target) }

// A ConversionError reports that a function of a [Conversion] returned an error.
type ConversionError struct {
	Format   string       // the package that returned the error, such as "msgpack"
	From, To reflect.Type // of the function's argument and its result
	Path     string       // of the value, such as items[2].price
	Err      error        // what the function returned
}

func (e *ConversionError) Error() string { return (*fault.ConversionError)(e).Error() }

// Unwrap returns Err.
func (e *ConversionError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the ConversionError of package json or proto too.
func (e *ConversionError) As(target any) bool { return fault.As(e, target) }

func sizeError(limit int) error { return &LimitError{Format: format, Limit: "MaxSize", Max: limit} }

func syntaxError(offset int64, cause error) error {
	return &SyntaxError{Format: format, Offset: offset, Err: cause}
}
