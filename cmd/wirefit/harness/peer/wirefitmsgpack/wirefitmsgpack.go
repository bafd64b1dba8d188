// Package wirefitmsgpack adapts wirefit/msgpack.
package wirefitmsgpack

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitarena"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/msgpack"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:    msgpack.Marshal,
	Unmarshal:  msgpack.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return msgpack.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return msgpack.NewDecoder(r) },
	Reusing:    codec.Appending(msgpack.Append),
	Recycling:  wirefitarena.Recycling(msgpack.UnmarshalIn, msgpack.NewDecoder),
	Aliasing:   codec.Must(msgpack.New(msgpack.Config{Ownership: msgpack.Aliased})).Unmarshal,
	Engine:     simd.Path(),
}

var arrays = codec.Must(msgpack.New(msgpack.Config{StructAsArray: true}))

// Arrays writes structs as arrays.
var Arrays = codec.Codec{
	Marshal:    arrays.Marshal,
	Unmarshal:  arrays.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return arrays.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return arrays.NewDecoder(r) },
	Reusing:    codec.Appending(arrays.Append),
	Recycling:  Codec.Recycling,
	Aliasing:   Codec.Aliasing,
	Engine:     simd.Path(),
}
