// Package wirefitjson adapts wirefit/json.
package wirefitjson

import (
	"errors"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitarena"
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
	Recycling:  wirefitarena.Recycling(json.UnmarshalIn, json.NewDecoder),
	Aliasing:   codec.Must(json.New(json.Config{Ownership: json.Aliased})).Unmarshal,
	Getting:    getting,
	Engine:     simd.Path(),
}

func getting(path []any) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		raw, err := json.Get(data, path...)
		if err != nil && errors.Is(err, json.ErrNotFound) {
			return nil, nil
		}
		return raw, err
	}
}
