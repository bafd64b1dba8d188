//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"bytes"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A follower is a standard Decoder that catches up with a decoder when a value needs one. So a
// method sees the stack and the offset that it would in a call of the standard library, and an
// error has both. It only moves forward, so it reads the input at most once.
//
// Reading a value takes it most of the time that decoding would. So its own Decoder reads a copy
// of the input, in which each array or object that it only has to pass is first made empty.
type follower struct {
	in     *jsontext.Decoder // nil until a value needs it, unless a [walker] has lent its own
	origin int64             // the offset in that of the decoder's input
	kept   *keptDecoder
}

// A keptDecoder serves one call after another.
type keptDecoder struct {
	jsontext.Decoder
	text  []byte
	input bytes.Buffer // of that, which a Decoder reads where it lies
}

// index returns the end of the Decoder's last token in the decoder's input.
func (f *follower) index() int { return int(max(f.in.InputOffset()-f.origin, 0)) }

// stopFollowing ends a call.
func (d *decoderV2) stopFollowing() {
	f := &d.follower
	if f.kept != nil && f.in == &f.kept.Decoder {
		f.kept.text, f.kept.input = nil, bytes.Buffer{}
		f.kept.Reset(&f.kept.input)
	}
	f.in, f.origin = nil, 0
}

// seek returns a standard Decoder whose next token is at i, in valid input.
func (d *decoder) seek(i int, options stdv2.Options) (*jsontext.Decoder, error) {
	noteReferenceCall()
	f := &d.follower
	if d.exposed = true; f.in == nil {
		if f.kept == nil {
			f.kept = new(keptDecoder)
		}
		text := d.src
		if d.open {
			text = text[:d.validTo]
		}
		f.kept.text = []byte(text) // not used again, since a method may keep a part, though it must not
		f.in, f.kept.input = &f.kept.Decoder, *bytes.NewBuffer(f.kept.text)
		f.in.Reset(&f.kept.input, options)
	}
	for {
		at := jsonwire.SkipSpace(d.src, f.index())
		if c := jsonwire.Peek(d.src, at); c == ',' || c == ':' {
			at = jsonwire.SkipSpace(d.src, at+1)
		}
		if at >= i {
			return f.in, nil
		}
		var err error
		if end := containerEnd(d.src, at, i); end >= 0 {
			f.empty(at, end)
			_, err = f.in.ReadValue()
		} else {
			_, err = f.in.ReadToken()
		}
		if err != nil {
			return nil, err
		}
	}
}

// empty puts spaces between the brackets of the value from start to end.
func (f *follower) empty(start, end int) {
	if f.kept == nil || f.in != &f.kept.Decoder {
		return
	}
	for inside := f.kept.text[start+1 : end-1]; len(inside) > 0; {
		inside = inside[copy(inside, manySpaces):]
	}
}

// containerEnd returns the index after an array or object that starts at s[start] and ends before
// the limit, or failed. It gives up on a deep one, since each level of that would scan the same
// text, and on one that holds too little before the limit to be worth a scan.
func containerEnd(s string, start, limit int) int {
	const maxDepth, minSize = 8, 16
	if c := s[start]; c != '{' && c != '[' || start == 0 || limit-start < minSize {
		return failed
	}
	// Stopping the scan at the limit would take it off the fast path.
	if end, _ := simd.SkipValue(s, start, maxDepth); end <= limit {
		return end
	}
	return failed
}
