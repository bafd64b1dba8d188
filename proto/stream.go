package proto

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// An Encoder writes messages to a stream, each after its length as a varint,
// as package protodelim does. It is not safe for concurrent use.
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
	e := enc.codec.newEncoder()
	n, err := e.run(enc.codec, v)
	if err != nil {
		return err
	}
	e.out.ReserveFront(n, mem.Slack)
	enc.err = e.writeTo(enc.w, e.varint(n, uint64(n+e.payloads.Size)))
	return enc.err
}

// writeTo ends a call by writing the n bytes of its result.
func (e *encoder) writeTo(w io.Writer, n int) error {
	data := e.payloads.Borrow(&e.scratch, e.result(n))
	_, err := w.Write(data)
	e.free(len(data))
	return err
}

// A Decoder reads the messages that an [Encoder] writes. It holds one at a
// time, and its memory grows with the bytes that arrive, not with the length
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

// Decode reads the next message into v, as [Unmarshal] would, and returns
// [io.EOF] if the stream ends before it. Offsets in errors count from the start
// of the stream. After an error within a message the stream goes on; after a
// bad length, a cut-off message or a failed read it does not.
func (dec *Decoder) Decode(v any) error {
	if dec.err != nil {
		return dec.err
	}
	start, end, err := dec.frame()
	if err != nil {
		dec.err = err
		return err
	}
	src, origin := dec.in.Unread[start:end], dec.in.Offset+int64(start)
	dec.in.Consume(end)
	err = dec.codec.unmarshal(src, v, dec.codec.config.Ownership.Copying(), origin)
	dec.in.Rest()
	return err
}

// frame reads until the next message is in the window.
func (dec *Decoder) frame() (start, end int, err error) {
	in, limit := &dec.in, cmp.Or(dec.codec.config.MaxSize, fault.MaxStreamSize)
	for {
		size, start := consumeVarint(in.Unread, 0)
		switch {
		case start == overlong:
			return 0, 0, &SyntaxError{Format: format, Offset: in.Offset, Err: errOverlong}
		case start > 0 && size > uint64(limit):
			return 0, 0, &LimitError{Format: format, Limit: "MaxSize", Max: limit, Offset: in.Offset}
		case start > 0 && int(size) <= len(in.Unread)-start:
			return start, start + int(size), nil
		case !in.Fill():
			return 0, 0, fault.StreamEnd(format, in)
		}
	}
}

// Buffered returns what the Decoder has read and not used. The reader is valid
// until the next call of Decode.
func (dec *Decoder) Buffered() io.Reader { return dec.in.Buffered() }
