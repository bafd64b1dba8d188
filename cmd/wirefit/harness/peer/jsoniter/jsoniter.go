// Package jsoniter adapts json-iterator/go.
package jsoniter

import (
	"io"

	jsoniter "github.com/json-iterator/go"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

var json = jsoniter.ConfigCompatibleWithStandardLibrary

// Codec is the library in its compatible configuration.
var Codec = codec.Codec{
	Marshal:    json.Marshal,
	Unmarshal:  json.Unmarshal,
	NewEncoder: func(w io.Writer) codec.Encoder { return json.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return json.NewDecoder(r) },
	Recycling:  codec.ResettingAll,
	Reusing:    reusing,
}

func reusing() func(any) ([]byte, error) {
	stream := jsoniter.NewStream(json, nil, 0)
	return func(v any) ([]byte, error) {
		stream.Reset(nil)
		stream.Error = nil
		stream.WriteVal(v)
		return stream.Buffer(), stream.Error
	}
}
