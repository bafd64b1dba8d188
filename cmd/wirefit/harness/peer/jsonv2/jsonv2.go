// Package jsonv2 adapts encoding/json/v2 through go-json-experiment/json, which
// is a copy of it or, where the toolchain has it, an alias.
package jsonv2

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// The first two options make the library do the same work as its peers. The rest give the
// shared Go types the meaning that they have in encoding/json.
var options = json.JoinOptions(
	jsontext.EscapeForHTML(true),
	json.Deterministic(true),
	json.FormatNilSliceAsNull(true),
	json.FormatNilMapAsNull(true),
	jsonv1.OmitEmptyWithLegacySemantics(true),
)

var (
	// Codec is the library in a strict configuration.
	Codec = with(options)
	// Defaults is the library without options.
	Defaults = with()
)

func with(options ...json.Options) codec.Codec {
	newEncoder := func(w io.Writer) codec.Encoder {
		encoder := jsontext.NewEncoder(w, options...)
		return codec.Func(func(v any) error { return json.MarshalEncode(encoder, v, options...) })
	}
	return codec.Codec{
		Marshal:    func(v any) ([]byte, error) { return json.Marshal(v, options...) },
		Unmarshal:  func(data []byte, v any) error { return json.Unmarshal(data, v) },
		Encode:     func(w io.Writer, v any) error { return json.MarshalWrite(w, v, options...) },
		Decode:     func(r io.Reader, v any) error { return json.UnmarshalRead(r, v) },
		NewEncoder: newEncoder,
		NewDecoder: func(r io.Reader) codec.Decoder {
			decoder := jsontext.NewDecoder(r)
			return codec.Func(func(v any) error { return json.UnmarshalDecode(decoder, v) })
		},
		Recycling: codec.ResettingAll,
		Reusing:   codec.Buffering(newEncoder),
	}
}
