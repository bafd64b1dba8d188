// Package fault holds the limits and the errors that the codecs share.
//
// Each public package declares the error types that it returns, so that go doc shows
// their members. Those have the same names and fields as the types here, convert to
// these for their messages, and match one another through [As].
package fault

import (
	"fmt"
	"reflect"
)

// MaxDepth is the default, and the highest, limit on nesting.
const MaxDepth = 10000

// MaxHops limits the pointers and conversions on the way to a value. They add no level
// of nesting, so MaxDepth would not end a cycle of them alone.
const MaxHops = 4 * MaxDepth

// A LimitError reports input that exceeds a limit of the codec's Config.
type LimitError struct {
	Format string // the codec's package, such as "json"
	Limit  string // the field of Config: "MaxDepth", "MaxSize" or "MaxMemory"
	Max    int    // its value
	Offset int64  // where the input exceeds it, if that is known
}

func (e *LimitError) Error() string {
	text := fmt.Sprintf("%s: input exceeds Config.%s of %d", e.Format, e.Limit, e.Max)
	if e.Offset > 0 {
		text += fmt.Sprintf(" at offset %d", e.Offset)
	}
	return text
}

// A SyntaxError reports malformed input.
type SyntaxError struct {
	Format string
	Offset int64  // in the input
	Path   string // of the value that it is in, such as items[2].name
	Err    error  // the cause
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s: malformed input at offset %d%s: %v", e.Format, e.Offset, within(e.Path), e.Err)
}

// An UnmarshalTypeError reports a well-formed value that does not fit its Go type.
type UnmarshalTypeError struct {
	Format string
	Offset int64
	Path   string
	Value  string // a description, such as "integer 300"
	Type   reflect.Type
	Err    error // the error of the type's own method, if that was called
}

func (e *UnmarshalTypeError) Error() string {
	text := fmt.Sprintf("%s: cannot unmarshal %s into %v at offset %d%s", e.Format, e.Value, e.Type, e.Offset, within(e.Path))
	if e.Err != nil {
		text += ": " + e.Err.Error()
	}
	return text
}

// An UnsupportedValueError reports a Go value that cannot be written.
type UnsupportedValueError struct {
	Format string
	Path   string
	Err    error
}

func (e *UnsupportedValueError) Error() string {
	return fmt.Sprintf("%s: cannot marshal a value%s: %v", e.Format, within(e.Path), e.Err)
}

func (e *UnsupportedValueError) Unwrap() error { return e.Err }

// An UnsupportedTypeError reports a Go type that the format cannot hold, or a bad tag.
type UnsupportedTypeError struct {
	Format string
	Type   reflect.Type
	Field  string // the struct field that has the type, such as shop.Order.Items, if one does
	Reason string
}

func (e *UnsupportedTypeError) Error() string {
	if e.Field == "" {
		return fmt.Sprintf("%s: type %v: %s", e.Format, e.Type, e.Reason)
	}
	return fmt.Sprintf("%s: field %s of type %v: %s", e.Format, e.Field, e.Type, e.Reason)
}

// An InvalidUnmarshalError reports a target that is nil or not a pointer.
type InvalidUnmarshalError struct {
	Format string
	Type   reflect.Type
}

func (e *InvalidUnmarshalError) Error() string {
	if e.Type != nil && e.Type.Kind() == reflect.Pointer {
		return fmt.Sprintf("%s: cannot unmarshal into a nil %v", e.Format, e.Type)
	}
	return fmt.Sprintf("%s: cannot unmarshal into %v, which is not a pointer", e.Format, e.Type)
}

// A ConversionError reports the failure of a function that converts a type to or from its wire type.
type ConversionError struct {
	Format   string
	From, To reflect.Type // of its argument and its result
	Path     string
	Err      error // what it returned
}

func (e *ConversionError) Error() string {
	return fmt.Sprintf("%s: cannot convert %v to %v%s: %v", e.Format, e.From, e.To, within(e.Path), e.Err)
}

func within(path string) string {
	if path == "" {
		return ""
	}
	return " in " + path
}
