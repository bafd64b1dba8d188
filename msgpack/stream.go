package msgpack

import (
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// An Encoder writes values to a stream, back to back. It is not safe for
// concurrent use.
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
	e, n := enc.codec.encode(v, fault.MaxDepth)
	return e.Flush(&enc.out, n)
}

// A Decoder reads values that follow one another in a stream. It holds one at a time, and
// its memory grows with the bytes that arrive, not with the lengths that they declare. It
// is not safe for concurrent use.
type Decoder struct {
	in    stream.Reader
	codec *Codec
}

// NewDecoder is like the function [NewDecoder], with the codec's Config.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{in: stream.Reader{Window: stream.Window{Reader: r}}, codec: c}
}

// Decode reads the next value into v, as [Unmarshal] would, and returns
// [io.EOF] if the stream ends before it. Offsets in errors count from the start
// of the stream. After a value that does not fit v the stream goes on; after
// malformed input, one that is too large, or a failed read it does not.
func (dec *Decoder) Decode(v any) error { return dec.DecodeIn(nil, v) }

// DecodeIn is like Decode, and takes memory as [UnmarshalIn] does.
func (dec *Decoder) DecodeIn(a *arena.Arena, v any) error {
	return dec.in.Next(dec.frame, func(message string, offset int64) error {
		return dec.codec.unmarshal((*mem.Arena)(a), message, v, stream.Ownership(dec.codec.config.Ownership), offset)
	})
}

// frame reads until the next value is in the window. It needs no stack, only
// the number of values that are still due, and reads each header once.
func (dec *Decoder) frame() (start, end int, err error) {
	in, limit := &dec.in, stream.MaxSize(dec.codec.config.MaxSize)
	for due := uint64(1); due > 0 || end > len(in.Unread); {
		f, number, next := consumeHeader(in.Unread, end)
		size, values := contents(f, number)
		switch {
		case due == 0 || next < 0:
			if !in.Fill() {
				return 0, 0, in.FillError(syntaxError)
			}
		case f == neverUsed:
			return 0, 0, syntaxError(in.Offset+int64(end), errNeverUsed)
		case uint64(next)+size+values+due-1 > uint64(limit):
			return 0, 0, &LimitError{Format: format, Limit: "MaxSize", Max: limit, Offset: in.Offset + int64(end)}
		default:
			end, due = next+int(size), due-1+values
		}
	}
	return 0, end, nil
}

// Buffered returns what the Decoder has read and not used. The reader is valid
// until the next call of Decode.
func (dec *Decoder) Buffered() io.Reader { return dec.in.Buffered() }
