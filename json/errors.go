package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

// The errors that encoding/json lacks are declared here, and not as aliases, so that go doc
// shows their members. Package fault has their messages.

// A LimitError reports input that exceeds a limit of a [Config].
type LimitError struct {
	Format string // the package that returned the error, such as "json"
	Limit  string // the field of Config: "MaxDepth", "MaxSize" or "MaxMemory"
	Max    int    // its value
	Offset int64  // where the input exceeds it, or zero if that is not known
}

func (e *LimitError) Error() string { return (*fault.LimitError)(e).Error() }

// As lets [errors.As] match e as the LimitError of package msgpack, proto or httpcodec too.
func (e *LimitError) As(target any) bool { return fault.As(e, target) }

// A ConversionError reports that a function of a [Conversion] returned an error.
type ConversionError struct {
	Format   string       // the package that returned the error, such as "json"
	From, To reflect.Type // of the function's argument and its result
	Path     string       // of the value, such as items[2].price
	Err      error        // what the function returned
}

func (e *ConversionError) Error() string { return (*fault.ConversionError)(e).Error() }

// Unwrap returns Err.
func (e *ConversionError) Unwrap() error { return e.Err }

// As lets [errors.As] match e as the ConversionError of package msgpack or proto too.
func (e *ConversionError) As(target any) bool { return fault.As(e, target) }

func sizeError(limit int) error { return &LimitError{Format: "json", Limit: "MaxSize", Max: limit} }

func memoryError(limit int) error { return &LimitError{Format: "json", Limit: "MaxMemory", Max: limit} }
