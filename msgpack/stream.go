package msgpack

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// An Encoder writes values to a stream, back to back. It is not safe for
// concurrent use.
type Encoder struct {
	w     io.Writer
	codec *Codec
	err   error
}

// NewEncoder is like the function [NewEncoder], by the codec's Config.
func (c *Codec) NewEncoder(w io.Writer) *Encoder { return &Encoder{w: w, codec: c} }

// Encode writes v in one call of Write, or nothing if v cannot be encoded.
// After a failed write it keeps returning that error.
func (enc *Encoder) Encode(v any) error {
	if enc.err != nil {
		return enc.err
	}
	e, n := enc.codec.encode(v, fault.MaxDepth)
	if n < 0 {
		return e.trail.Err()
	}
	data := e.payloads.Borrow(&e.scratch, e.out.B[:n])
	_, enc.err = enc.w.Write(data)
	e.free(len(data))
	return enc.err
}

// A Decoder reads values that follow one another in a stream. It holds one at a
// time, and its memory grows with the bytes that arrive, not with the lengths
// that they claim. It is not safe for concurrent use.
type Decoder struct {
	in    mem.Window
	codec *Codec
	err   error
}

// NewDecoder is like the function [NewDecoder], by the codec's Config.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{in: mem.Window{Reader: r}, codec: c}
}

// Decode reads the next value into v, as [Unmarshal] would, and returns
// [io.EOF] if the stream ends before it. Offsets in errors count from the start
// of the stream. After a value that does not fit v the stream goes on; after
// malformed input, one that is too large, or a failed read it does not.
func (dec *Decoder) Decode(v any) error {
	if dec.err != nil {
		return dec.err
	}
	end, err := dec.frame()
	if err != nil {
		dec.err = err
		return err
	}
	src, origin := dec.in.Unread[:end], dec.in.Offset
	dec.in.Consume(end)
	err = dec.codec.unmarshal(src, v, dec.codec.config.Ownership.Copying(), origin)
	dec.in.Rest()
	return err
}

// frame reads until the next value is in the window. It needs no stack, only
// the number of values that are still due, and reads each header once.
func (dec *Decoder) frame() (end int, err error) {
	in, limit := &dec.in, cmp.Or(dec.codec.config.MaxSize, fault.MaxStreamSize)
	for due := uint64(1); due > 0 || end > len(in.Unread); {
		f, number, next := consumeHeader(in.Unread, end)
		size, values := contents(f, number)
		switch {
		case due == 0 || next < 0:
			if !in.Fill() {
				return 0, fault.StreamEnd(format, in)
			}
		case f == neverUsed:
			return 0, &SyntaxError{Format: format, Offset: in.Offset + int64(end), Err: errNeverUsed}
		case uint64(next)+size+values+due-1 > uint64(limit):
			return 0, &LimitError{Format: format, Limit: "MaxSize", Max: limit, Offset: in.Offset + int64(end)}
		default:
			end, due = next+int(size), due-1+values
		}
	}
	return end, nil
}

// Buffered returns what the Decoder has read and not used. The reader is valid
// until the next call of Decode.
func (dec *Decoder) Buffered() io.Reader { return dec.in.Buffered() }
