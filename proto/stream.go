package proto

import (
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// An Encoder writes messages to a stream, each after its length as a varint,
// as package protodelim does. It is not safe for concurrent use.
type Encoder struct {
	out   stream.Writer
	codec *Codec
}

// NewEncoder is like the function [NewEncoder], with the codec's Config.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	return &Encoder{out: stream.Writer{To: w}, codec: c}
}

// Encode writes v in one call of Write, or nothing if v cannot be encoded.
// After a failed write it keeps returning that error.
func (enc *Encoder) Encode(v any) error {
	if enc.out.Err != nil {
		return enc.out.Err
	}
	e := enc.codec.newEncoder()
	n := e.run(enc.codec, v)
	if n >= 0 {
		e.Out.ReserveFront(n, mem.Slack)
		n = e.varint(n, uint64(n+e.Payloads.Size))
	}
	return e.Flush(&enc.out, n)
}

// A Decoder reads the messages that an [Encoder] writes. It holds one at a time, and its
// memory grows with the bytes that arrive, not with the length that they declare. It is
// not safe for concurrent use.
type Decoder struct {
	in    stream.Reader
	codec *Codec
}

// NewDecoder is like the function [NewDecoder], with the codec's Config.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{in: stream.Reader{Window: stream.Window{Reader: r}}, codec: c}
}

// Decode reads the next message into v, as [Unmarshal] would, and returns
// [io.EOF] if the stream ends before it. Offsets in errors count from the start
// of the stream. After an error within a message the stream goes on; after a
// bad length, a cut-off message or a failed read it does not.
func (dec *Decoder) Decode(v any) error { return dec.DecodeIn(nil, v) }

// DecodeIn is like Decode, and takes memory as [UnmarshalIn] does.
func (dec *Decoder) DecodeIn(a *arena.Arena, v any) error {
	return dec.in.Next(dec.frame, func(message string, offset int64) error {
		return dec.codec.unmarshal((*mem.Arena)(a), message, v, stream.Ownership(dec.codec.config.Ownership), offset)
	})
}

// frame reads until the next message is in the window.
func (dec *Decoder) frame() (start, end int, err error) {
	in, limit := &dec.in, stream.MaxSize(dec.codec.config.MaxSize)
	for {
		size, start := consumeVarint(in.Unread, 0)
		switch {
		case start == overlong:
			return 0, 0, syntaxError(in.Offset, errOverlong)
		case start > 0 && size > uint64(limit):
			return 0, 0, &LimitError{Format: format, Limit: "MaxSize", Max: limit, Offset: in.Offset}
		case start > 0 && int(size) <= len(in.Unread)-start:
			return start, start + int(size), nil
		case !in.Fill():
			return 0, 0, in.FillError(syntaxError)
		}
	}
}

// Buffered returns what the Decoder has read and not used. The reader is valid
// until the next call of Decode.
func (dec *Decoder) Buffered() io.Reader { return dec.in.Buffered() }
