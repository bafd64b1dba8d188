//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

var standard = jsonrules.NewEngine(jsonrules.Limits{})

// Marshal returns the JSON encoding of in, by the rules of [encoding/json/v2.Marshal].
func Marshal(in any, opts ...Options) (out []byte, err error) {
	return standard.Marshal(in, jsonrules.Read(opts))
}

// Append appends the JSON encoding of in to dst. On an error it returns dst as it was.
// Either way it may overwrite all of dst's spare capacity.
func Append(dst []byte, in any, opts ...Options) ([]byte, error) {
	return standard.Append(dst, in, jsonrules.Read(opts))
}

// MarshalWrite writes the JSON encoding of in to out, with no newline after it.
func MarshalWrite(out io.Writer, in any, opts ...Options) (err error) {
	return standard.MarshalWrite(out, in, jsonrules.Read(opts))
}

// MarshalEncode writes in as the next value of out, whose options apply before opts.
func MarshalEncode(out *jsontext.Encoder, in any, opts ...Options) (err error) {
	return standard.MarshalEncode(out, in, opts)
}

// Unmarshal decodes in into the value that out points to, by the rules of
// [encoding/json/v2.Unmarshal]. The value does not point into in.
func Unmarshal(in []byte, out any, opts ...Options) (err error) {
	return standard.Unmarshal(nil, in, out, jsonrules.Read(opts))
}

// UnmarshalIn is like [Unmarshal], and takes the memory for the result from a, so that the
// result is valid only until a is reset. A nil arena means the heap. See package [arena].
func UnmarshalIn(a *arena.Arena, in []byte, out any, opts ...Options) error {
	return standard.Unmarshal((*mem.Arena)(a), in, out, jsonrules.Read(opts))
}

// UnmarshalRead is [Unmarshal] for all that in holds. It does not keep a large input in memory.
func UnmarshalRead(in io.Reader, out any, opts ...Options) (err error) {
	return standard.UnmarshalRead(in, out, jsonrules.Read(opts))
}

// UnmarshalDecode decodes the next value of in, whose options apply before opts.
// It is no faster than the standard function, since a Decoder must read every byte itself.
func UnmarshalDecode(in *jsontext.Decoder, out any, opts ...Options) (err error) {
	return std.UnmarshalDecode(in, out, opts...)
}
