package json

import (
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// A Decoder reads JSON values, or their tokens, from a stream. It holds one
// value at a time, and takes time in proportion to the input however small the
// reads are. It is not safe for concurrent use.
type Decoder struct {
	in     stream.Window
	codec  *Codec
	config Config
	err    error // one from which the stream does not recover

	open  []byte // the brackets that Token has opened
	place place

	lastSize int   // of the value before
	scanned  int64 // bytes of values, which offsets count in encoding/json v1

	// Since the last token, encoding/json v2 has looked ahead in More, or has
	// met the end of the stream in Token. InputOffset shows both.
	peeked, ended bool
}

// NewDecoder is like the function [NewDecoder], with the codec's Config.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{in: stream.Window{Reader: r, MaxSize: c.config.MaxSize}, codec: c, config: c.config}
}

// UseNumber makes the Decoder put a number into an interface as a [Number].
func (dec *Decoder) UseNumber() { dec.config.UseNumber = true }

// DisallowUnknownFields makes a key that matches no struct field an error.
func (dec *Decoder) DisallowUnknownFields() { dec.config.DisallowUnknownFields = true }

// Buffered returns what the Decoder has read and not used. The reader is valid
// until the next call of Decode, Token or More.
func (dec *Decoder) Buffered() io.Reader { return dec.in.Buffered() }

// InputOffset returns the position in the stream between the last token and the next.
func (dec *Decoder) InputOffset() int64 {
	ahead := 0
	if dec.peeked || dec.ended {
		ahead = jsonwire.SkipSpace(dec.in.Unread, 0)
		if ahead == len(dec.in.Unread) {
			ahead = 0
		} else if c := dec.in.Unread[ahead]; dec.ended && (c == ',' || c == ':') {
			ahead++
		}
	}
	return dec.in.Offset + int64(ahead)
}

// Decode reads the next value into v, as [Unmarshal] would. At the end of the
// stream it returns [io.EOF]. After a value that does not fit v the stream goes
// on; after malformed input or a failed read it does not.
func (dec *Decoder) Decode(v any) error { return dec.DecodeIn(nil, v) }

// DecodeIn is like Decode, and takes memory as [UnmarshalIn] does.
func (dec *Decoder) DecodeIn(a *arena.Arena, v any) error {
	if dec.err != nil {
		return dec.err
	}
	dec.in.Err = nil
	at, ok := cursor{place: dec.place}, true
	if v2 || at.place != afterValue { // only encoding/json v2 decodes a key
		at, ok = dec.separator(at)
	}
	if !ok || !at.place.wantsValue() && (!v2 || !dec.keyAt(at)) {
		return dec.refuse(decodeCall, false)
	}
	return dec.value((*mem.Arena)(a), v, at, decodeCall)
}

// value decodes the value that is next after the cursor.
func (dec *Decoder) value(a *mem.Arena, v any, at cursor, from call) error {
	start, ok := dec.seek(at.index)
	if !ok {
		return dec.refuse(from, true)
	}
	if v2 { // encoding/json v1 counts offsets from before the white space
		at.index = start
	}
	shadowed := dec.config.Shadow.sampled()
	if src := dec.in.Unread; !shadowed && dec.likelyWhole(start) {
		if dec.config.MaxSize > 0 {
			src = src[:max(start, min(len(src), dec.config.MaxSize))]
		}
		if done, err := dec.decode(a, v, at, src, false); done {
			return err
		}
	}
	end, err := dec.frame(start, from)
	if err == nil && shadowed {
		text := []byte(dec.in.Unread[at.index:end])
		dec.consume(at, len(text))
		return dec.codec.shadowUnmarshal(a, &dec.config, text, v)
	}
	if err == nil {
		var done bool
		if done, err = dec.decode(a, v, at, dec.in.Unread[:end], true); !done {
			return errDisagreement
		}
	}
	return err
}

// likelyWhole guesses whether an object or array at start is all in the window.
// Decoding it then finds its end, which saves a pass.
func (dec *Decoder) likelyWhole(start int) bool {
	s := dec.in.Unread[start:]
	if s[0] != '{' && s[0] != '[' {
		return false
	}
	last := len(s) - 1
	for last > len(s)-1-len("\r\n") && simd.IsSpace(s[last]) {
		last--
	}
	return s[last] == s[0]+('}'-'{') || dec.lastSize > 0 && len(s) >= 2*dec.lastSize
}

// decode consumes the value in src after the cursor, if that is complete.
func (dec *Decoder) decode(a *mem.Arena, v any, at cursor, src string, checked bool) (done bool, err error) {
	d := dec.codec.newDecoder(&dec.config, src[at.index:])
	d.open, d.config.MaxDepth = true, dec.depthLeft()
	likelySize := len(d.src)
	if checked {
		d.validTo = len(d.src)
	} else if dec.lastSize > 0 {
		likelySize = min(likelySize, dec.lastSize)
	}
	d.config.Ownership = stream.Ownership(d.config.Ownership)
	panicking := true
	defer func() {
		if panicking { // in a user's method; whoever recovers finds the value consumed
			dec.in.Own()
			dec.consume(at, d.validTo)
		}
	}()
	size := d.run(a, v, likelySize)
	panicking = false
	if err = d.err; d.exposed {
		dec.in.Own()
	}
	d.free(max(size, 0))
	if size < 0 {
		return false, nil
	}
	dec.consume(at, size)
	return true, err
}

func (dec *Decoder) consume(at cursor, size int) {
	dec.lastSize, dec.scanned = size, dec.scanned+int64(size)
	dec.advance(cursor{at.index + size, at.place.next()})
	dec.in.Release()
}

// depthLeft returns how deep the next value may nest.
func (dec *Decoder) depthLeft() int {
	if !v2 && dec.config.MaxDepth == fault.MaxDepth {
		return fault.MaxDepth // encoding/json v1 does not count what Token opened
	}
	return dec.config.MaxDepth - len(dec.open)
}

// frame reads until the value at start is whole, and returns its end.
func (dec *Decoder) frame(start int, from call) (end int, err error) {
	k := simd.Skipper{Pos: start, MaxDepth: dec.depthLeft()}
	outcome := k.Run(dec.in.Unread, false)
	for outcome == simd.Incomplete && dec.in.Fill() {
		outcome = k.Run(dec.in.Unread, false)
	}
	atEOF := dec.in.Err == io.EOF //nolint:errorlint // a Reader returns it unwrapped
	if outcome == simd.Incomplete && atEOF {
		outcome = k.Run(dec.in.Unread, true)
	}
	// encoding/json v1 knows that a scalar has ended only by what follows it.
	if c := dec.in.Unread[start]; !v2 && outcome == simd.Complete && c != '{' && c != '[' &&
		k.Pos == len(dec.in.Unread) && !dec.in.Fill() && dec.in.Err != io.EOF { //nolint:errorlint // as above
		outcome = simd.Incomplete
	}
	switch {
	case dec.config.MaxSize > 0 && k.Pos > dec.config.MaxSize:
		dec.in.Err = stream.ErrTooLarge
	case outcome == simd.Complete:
		return k.Pos, nil
	case outcome == simd.TooDeep:
		return 0, dec.refuseDepth(from, true)
	}
	return 0, dec.refuse(from, true)
}

// seek returns the index of the first byte from i on that is not white space.
func (dec *Decoder) seek(i int) (index int, ok bool) {
	for {
		if i = jsonwire.SkipSpace(dec.in.Unread, i); i < len(dec.in.Unread) {
			return i, true
		}
		if !dec.in.Fill() {
			return i, false
		}
	}
}
