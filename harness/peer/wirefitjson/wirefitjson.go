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
	Marshal:   json.Marshal,
	Unmarshal: json.Unmarshal,
	Encode:    func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
	Decode:    func(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) },
	Engine:    simd.Path(),
}
