// Package wirefitmsgpack adapts wirefit/msgpack.
package wirefitmsgpack

import (
	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/msgpack"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal, Engine: simd.Path()}
