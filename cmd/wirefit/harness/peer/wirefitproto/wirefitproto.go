// Package wirefitproto adapts wirefit/proto.
package wirefitproto

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitarena"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/proto"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:    proto.Marshal,
	Unmarshal:  proto.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return proto.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return proto.NewDecoder(r) },
	Reusing:    codec.Appending(proto.Append),
	Recycling:  wirefitarena.Recycling(proto.UnmarshalIn, proto.NewDecoder),
	Aliasing:   codec.Must(proto.New(proto.Config{Ownership: proto.Aliased})).Unmarshal,
	Engine:     simd.Path(),
}
