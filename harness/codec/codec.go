// Package codec gives every library, Wirefit's own included, the same shape.
package codec

import (
	"bytes"
	"io"
)

// A Codec adapts one library in one configuration. Its functions receive a
// pointer to a value, and return [errors.ErrUnsupported] for a type that the
// library cannot take at all.
type Codec struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error

	// Encode and Decode make a fresh Encoder or Decoder and use it once. Only
	// JSON has rows that call them.
	Encode func(w io.Writer, v any) error
	Decode func(r io.Reader, v any) error

	// The rest may be nil where a library has no such thing.

	// NewEncoder and NewDecoder make one that serves a whole stream. The Encoder has
	// written all of a message when Encode returns.
	NewEncoder func(w io.Writer) Encoder
	NewDecoder func(r io.Reader) Decoder
	// Reusing returns a Marshal for one goroutine that writes into the same buffer
	// each time, in the library's cheapest way.
	Reusing func() func(v any) ([]byte, error)
	// Aliasing is Unmarshal with values that point into data.
	Aliasing func(data []byte, v any) error

	// Engine names the implementation in use, if the library chooses one at
	// start-up.
	Engine string
}

// An Encoder writes one message after another.
type Encoder interface{ Encode(v any) error }

// A Decoder reads one message after another.
type Decoder interface{ Decode(v any) error }

// A Referee is the library that has the last word on a binary format. It writes
// the bytes that all decoders read, fills the values that all encoders get, and
// judges what they make of them.
type Referee struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
	// Meaning renders a message as JSON, so that two can be compared.
	Meaning func(data []byte) ([]byte, error)
}

// Streaming returns a Codec whose Marshal and Unmarshal go through c's Encode
// and Decode, as an HTTP handler does.
func (c Codec) Streaming() Codec {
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
