// Package wirefitprotojson adapts wirefit/protojson, which takes only generated messages.
package wirefitprotojson

import (
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitarena"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/protojson"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return protojson.Marshal(v.(proto.Message)) },
	Unmarshal: func(data []byte, v any) error { return protojson.Unmarshal(data, v.(proto.Message)) },
	Append:    appendTo,
	Reusing:   codec.Appending(appendTo),
	Recycling: wirefitarena.Recycling[wirefitarena.Decoder](func(a *arena.Arena, data []byte, v any) error {
		return protojson.UnmarshalIn(a, data, v.(proto.Message))
	}, nil),
	Aliasing: codec.Must(protojson.New(protojson.Config{Ownership: protojson.Aliased})).Unmarshal,
	Engine:   simd.Path(),
}

func appendTo(dst []byte, v any) ([]byte, error) { return protojson.Append(dst, v.(proto.Message)) }
