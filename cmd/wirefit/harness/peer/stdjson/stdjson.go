// Package stdjson adapts encoding/json.
package stdjson

import (
	"encoding/json"
	"io"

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
}

func newEncoder(w io.Writer) codec.Encoder { return json.NewEncoder(w) }
