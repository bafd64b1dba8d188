// Package segmentio adapts segmentio/encoding/json.
package segmentio

import (
	"io"

	"github.com/segmentio/encoding/json"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:    json.Marshal,
	Unmarshal:  json.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return json.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return json.NewDecoder(r) },
	Recycling:  codec.ResettingAll,
	Reusing: codec.Appending(func(dst []byte, v any) ([]byte, error) {
		return json.Append(dst, v, json.EscapeHTML|json.SortMapKeys)
	}),
	Aliasing: func(data []byte, v any) error {
		_, err := json.Parse(data, v, json.ZeroCopy)
		return err
	},
}
