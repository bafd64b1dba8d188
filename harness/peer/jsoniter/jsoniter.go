// Package jsoniter adapts json-iterator/go.
package jsoniter

import (
	"io"

	jsoniter "github.com/json-iterator/go"

	"github.com/wirefit/wirefit/harness/codec"
)

var json = jsoniter.ConfigCompatibleWithStandardLibrary

// Codec is the library in its compatible configuration.
var Codec = codec.Codec{
	Marshal:   json.Marshal,
	Unmarshal: json.Unmarshal,
	Encode:    func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
	Decode:    func(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) },
}
