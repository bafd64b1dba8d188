// Package wirefitproto adapts wirefit/proto.
package wirefitproto

import (
	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/proto"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{Marshal: proto.Marshal, Unmarshal: proto.Unmarshal, Engine: simd.Path()}
