// Package wirefitjson adapts wirefit/json.
package wirefitjson

import (
	"io"

	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/json"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:    json.Marshal,
	Unmarshal:  json.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return json.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return json.NewDecoder(r) },
	Reusing:    codec.Appending(json.Append),
	Aliasing:   codec.Must(json.New(json.Config{Ownership: json.Aliased})).Unmarshal,
	Engine:     simd.Path(),
}
