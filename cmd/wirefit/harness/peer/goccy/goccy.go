// Package goccy adapts goccy/go-json.
package goccy

import (
	"io"

	"github.com/goccy/go-json"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:    json.Marshal,
	Unmarshal:  json.Unmarshal,
	NewEncoder: newEncoder,
	NewDecoder: func(r io.Reader) codec.Decoder { return json.NewDecoder(r) },
	Recycling:  codec.ResettingAll,
	Reusing:    codec.Buffering(newEncoder),
	Aliasing:   func(data []byte, v any) error { return json.UnmarshalWithOption(data, v, json.DecodeNoCopyString()) },
}

func newEncoder(w io.Writer) codec.Encoder { return json.NewEncoder(w) }
