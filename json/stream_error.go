package json

import (
	std "encoding/json"
	"io"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// A call is a method of Decoder that can fail.
type call uint8

const (
	decodeCall call = iota
	tokenCall
	moreCall
)

// refuse returns the error for a call that cannot go on, and remembers it if
// encoding/json would. InValue says that it failed within or just before a value.
func (dec *Decoder) refuse(from call, inValue bool) error {
	var err error
	switch cause := dec.in.Err; {
	case cause == stream.ErrTooLarge: //nolint:errorlint // never wrapped
		dec.err = sizeError(dec.config.MaxSize)
		return dec.err
	case cause == io.EOF && dec.place == topLevel && jsonwire.SkipSpace(dec.in.Unread, 0) == len(dec.in.Unread): //nolint:errorlint // a Reader returns it unwrapped
		err = io.EOF
	default:
		err = dec.replay(from, inValue)
	}
	if v2 && from != tokenCall || !v2 && inValue {
		dec.err = err
	}
	dec.ended = dec.ended || v2 && from == tokenCall && len(dec.open) > 0 && err == io.EOF //nolint:errorlint // never wrapped
	return err
}

func (dec *Decoder) refuseDepth(from call, inValue bool) error {
	if err := dec.codec.tooDeep(); err != nil {
		dec.err = err
		return err
	}
	return dec.refuse(from, inValue)
}

// replay brings a Decoder of encoding/json to the same state with a short synthetic text,
// and then makes the same call on the same input.
func (dec *Decoder) replay(from call, inValue bool) (err error) {
	noteReferenceCall()
	prefix, tokens := dec.prefix()
	rest := &windowReader{in: dec.in}
	reference := std.NewDecoder(io.MultiReader(strings.NewReader(prefix), rest))
	for range tokens {
		if _, err := reference.Token(); err != nil {
			return errDisagreement
		}
	}
	switch from {
	case decodeCall:
		err = reference.Decode(new(RawMessage))
	case moreCall:
		reference.More()
		fallthrough
	case tokenCall:
		_, err = reference.Token()
	}
	dec.in = rest.in
	switch syntax, ok := err.(*SyntaxError); { //nolint:errorlint // a reader's own error stays as it is
	case err == nil:
		return errDisagreement
	case !ok || err == dec.in.Err: //nolint:errorlint // as above
	case v2:
		syntax.Offset += dec.in.Offset - int64(len(prefix))
	case inValue:
		syntax.Offset += dec.scanned - int64(strings.Count(prefix, `"`))
	default:
		syntax.Offset = dec.in.Offset
	}
	return err
}

// prefix returns a text that leads to the Decoder's place, and its number of tokens.
func (dec *Decoder) prefix() (text string, tokens int) {
	var b strings.Builder
	for _, bracket := range dec.open[:max(len(dec.open)-1, 0)] {
		if b.WriteByte(bracket); bracket == '{' {
			b.WriteString(`"":`)
		}
	}
	// A space ends the last string, so that encoding/json need not read on.
	b.WriteString([...]string{
		arrayStart: `[`, afterElement: `["" `, beforeElement: `["",`,
		objectStart: `{`, afterKey: `{"" `, beforeValue: `{"":`, afterValue: `{"":"" `, beforeKey: `{"":"",`,
	}[dec.place])
	return b.String(), len(dec.open) + strings.Count(b.String(), `""`)
}

// A windowReader reads a window without consuming it.
type windowReader struct {
	in   stream.Window
	next int
}

func (r *windowReader) Read(p []byte) (int, error) {
	if r.next == len(r.in.Unread) && !r.in.Fill() {
		return 0, r.in.Err
	}
	n := copy(p, r.in.Unread[r.next:])
	r.next += n
	return n, nil
}
