// Package codec gives every library, Wirefit's own included, the same shape.
package codec

import (
	"bytes"
	"io"
)

// A Codec adapts one library in one configuration. Its functions receive a
// pointer to a value, and return [errors.ErrUnsupported] for a type that the
// library cannot take at all. One is nil where the library has no such thing.
type Codec struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error

	// Encode and Decode take a single message through io, in the way that the library
	// offers for that. Without them, a fresh Encoder or Decoder does it.
	Encode func(w io.Writer, v any) error
	Decode func(r io.Reader, v any) error

	// NewEncoder and NewDecoder make one that serves a whole stream. The Encoder has
	// written all of a message when Encode returns.
	NewEncoder func(w io.Writer) Encoder
	NewDecoder func(r io.Reader) Decoder
	// Reusing returns a Marshal for one goroutine that writes into the same buffer
	// each time, in the library's cheapest way.
	Reusing func() func(v any) ([]byte, error)
	// Aliasing is Unmarshal with values that point into data.
	Aliasing func(data []byte, v any) error

	// Getting returns a function for one goroutine that finds the value at a path of
	// strings and ints, without decoding. Its result is JSON, or nil if the message has
	// no such value, and need last only until the next call.
	Getting func(path []any) func(data []byte) ([]byte, error)

	// Engine names the implementation in use, if the library chooses one at
	// start-up.
	Engine string
}

// An Encoder writes one message after another.
type Encoder interface{ Encode(v any) error }

// A Decoder reads one message after another.
type Decoder interface{ Decode(v any) error }

// Func makes an [Encoder] or a [Decoder] of a function.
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

// Handling returns a Codec whose Marshal and Unmarshal take each message through
// io by itself, as an HTTP handler does.
func (c Codec) Handling() Codec {
	if c.Encode == nil {
		c.Encode = func(w io.Writer, v any) error { return c.NewEncoder(w).Encode(v) }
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

// Must returns what a library made of a fixed configuration.
func Must[T any](configured T, err error) T {
	if err != nil {
		panic(err)
	}
	return configured
}
