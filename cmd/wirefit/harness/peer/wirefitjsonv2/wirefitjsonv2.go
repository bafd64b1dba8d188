//go:build go1.27 && goexperiment.jsonv2

package wirefitjsonv2

import (
	"encoding/json/jsontext"
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitarena"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/json/v2"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return json.Marshal(v) },
	Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	Encode:    func(w io.Writer, v any) error { return json.MarshalWrite(w, v) },
	Decode:    func(r io.Reader, v any) error { return json.UnmarshalRead(r, v) },
	NewEncoder: func(w io.Writer) codec.Encoder {
		encoder := jsontext.NewEncoder(w)
		return codec.Func(func(v any) error { return json.MarshalEncode(encoder, v) })
	},
	NewDecoder: func(r io.Reader) codec.Decoder {
		decoder := jsontext.NewDecoder(r)
		return codec.Func(func(v any) error { return json.UnmarshalDecode(decoder, v) })
	},
	Reusing: codec.Appending(func(dst []byte, v any) ([]byte, error) { return json.Append(dst, v) }),
	Recycling: wirefitarena.Recycling(
		func(a *arena.Arena, data []byte, v any) error { return json.UnmarshalIn(a, data, v) },
		func(r io.Reader) heapDecoder { return heapDecoder{r} },
	),
	Engine: simd.Path(),
}

// A heapDecoder leaves the arena unused, since UnmarshalRead takes none.
type heapDecoder struct{ io.Reader }

func (d heapDecoder) DecodeIn(_ *arena.Arena, v any) error { return json.UnmarshalRead(d.Reader, v) }
