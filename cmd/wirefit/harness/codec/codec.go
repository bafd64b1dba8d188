// Package codec defines the common interface through which the harness calls every
// library, including Wirefit.
package codec

import (
	"bytes"
	"io"
	"reflect"
)

// A Codec adapts one library in one configuration. Its functions receive a pointer to a
// value, and return [errors.ErrUnsupported] for a type that the library does not support.
// A function is nil if the library lacks that feature.
type Codec struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error

	// Append is Marshal onto the end of dst, for a transport that has buffers of its own.
	Append func(dst []byte, v any) ([]byte, error)

	// Encode and Decode write or read a single message with the library's own functions
	// for an io.Writer and an io.Reader. If they are nil, a new Encoder or Decoder is
	// used.
	Encode func(w io.Writer, v any) error
	Decode func(r io.Reader, v any) error

	// NewEncoder and NewDecoder handle a stream of messages. The Encoder must have written
	// the whole message when its Encode returns.
	NewEncoder func(w io.Writer) Encoder
	NewDecoder func(r io.Reader) Decoder
	// Reusing returns a Marshal for one goroutine that writes into the same buffer
	// each time, in the library's cheapest way.
	Reusing func() func(v any) ([]byte, error)
	// Aliasing is Unmarshal with values that point into data.
	Aliasing func(data []byte, v any) error
	// Recycling returns the library's cheapest way to decode values of type t into the same
	// memory each time. It may study the messages that are to come.
	Recycling func(t reflect.Type, messages [][]byte) Recycler

	// Getting returns a function for one goroutine that finds the value at a path of
	// strings and ints, without decoding. The result is JSON, or nil if the message has no
	// such value, and is valid only until the next call.
	Getting func(path []any) func(data []byte) ([]byte, error)

	// Engine names the implementation in use, if the library chooses one at
	// start-up.
	Engine string
}

// An Encoder writes one message after another.
type Encoder interface{ Encode(v any) error }

// A Decoder reads one message after another.
type Decoder interface{ Decode(v any) error }

// Func adapts a function to [Encoder] and [Decoder].
type Func func(v any) error

// Encode calls f.
func (f Func) Encode(v any) error { return f(v) }

// Decode calls f.
func (f Func) Decode(v any) error { return f(v) }

// Appending returns [Codec.Reusing] for a library that appends to a slice.
func Appending(appendTo func(dst []byte, v any) ([]byte, error)) func() func(any) ([]byte, error) {
	return func() func(any) ([]byte, error) {
		var buf []byte
		return func(v any) (_ []byte, err error) {
			buf, err = appendTo(buf[:0], v)
			return buf, err
		}
	}
}

// Buffering returns [Codec.Reusing] for a library that reuses a buffer only
// through an Encoder.
func Buffering(newEncoder func(io.Writer) Encoder) func() func(any) ([]byte, error) {
	return func() func(any) ([]byte, error) {
		var buf bytes.Buffer
		encoder := newEncoder(&buf)
		return func(v any) ([]byte, error) {
			buf.Reset()
			err := encoder.Encode(v)
			return buf.Bytes(), err
		}
	}
}

// Handling returns a Codec whose Marshal and Unmarshal use a new io.Writer or io.Reader
// for each message, as an HTTP handler does.
func (c Codec) Handling() Codec {
	if c.Encode == nil {
		c.Encode = func(w io.Writer, v any) error { return c.NewEncoder(w).Encode(v) }
	}
	if c.Decode == nil {
		c.Decode = func(r io.Reader, v any) error { return c.NewDecoder(r).Decode(v) }
	}
	c.Marshal = func(v any) ([]byte, error) {
		var buf bytes.Buffer
		err := c.Encode(&buf, v)
		return buf.Bytes(), err
	}
	c.Unmarshal = func(data []byte, v any) error {
		return c.Decode(bytes.NewReader(data), v)
	}
	return c
}

// Must returns configured, and panics if err is not nil. It is for constructors called
// with a fixed configuration.
func Must[T any](configured T, err error) T {
	if err != nil {
		panic(err)
	}
	return configured
}
