// Package shamaton adapts shamaton/msgpack.
package shamaton

import (
	"io"

	"github.com/shamaton/msgpack/v3"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

var (
	// Codec is the library with its defaults.
	Codec = streaming(codec.Codec{
		Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal,
		Encode: msgpack.MarshalWrite, Decode: msgpack.UnmarshalRead,
	})
	// Arrays writes structs as arrays.
	Arrays = streaming(codec.Codec{
		Marshal: msgpack.MarshalAsArray, Unmarshal: msgpack.UnmarshalAsArray,
		Encode: msgpack.MarshalWriteAsArray, Decode: msgpack.UnmarshalReadAsArray,
	})
)

// streaming adds the stream functions to c. They need no state, because the library never
// reads past the end of a message.
func streaming(c codec.Codec) codec.Codec {
	c.NewEncoder = func(w io.Writer) codec.Encoder { return codec.Func(func(v any) error { return c.Encode(w, v) }) }
	c.NewDecoder = func(r io.Reader) codec.Decoder { return codec.Func(func(v any) error { return c.Decode(r, v) }) }
	c.Reusing = codec.Buffering(c.NewEncoder)
	return c
}
