// Package goccyv2 adapts goccy/go-json/v2.
package goccyv2

import (
	"io"

	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return json.Marshal(v) },
	Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	Encode:    encode,
	Decode:    func(r io.Reader, v any) error { return json.UnmarshalRead(r, v) },
	NewEncoder: func(w io.Writer) codec.Encoder {
		encoder := jsontext.NewEncoder(w)
		return codec.Func(func(v any) error { return json.MarshalEncode(encoder, v) })
	},
	NewDecoder: func(r io.Reader) codec.Decoder {
		decoder := jsontext.NewDecoder(r)
		return codec.Func(func(v any) error { return json.UnmarshalDecode(decoder, v) })
	},
	Recycling: codec.ResettingAll,
	Reusing: codec.Buffering(func(w io.Writer) codec.Encoder {
		return codec.Func(func(v any) error { return encode(w, v) })
	}),
}

func encode(w io.Writer, v any) error { return json.MarshalWrite(w, v) }
