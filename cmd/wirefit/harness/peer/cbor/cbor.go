// Package cbor adapts fxamacker/cbor.
package cbor

import (
	"io"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// By default the library drops fractions of a second, decodes a map in an interface as
// map[any]any, and has limits that large samples exceed.
var (
	writer = codec.Must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode())
	reader = codec.Must(cbor.DecOptions{
		DefaultMapType:  reflect.TypeFor[map[string]any](),
		MaxNestedLevels: 10_000, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode())
)

// Codec is the library, configured to preserve the same values as JSON.
var Codec = codec.Codec{
	Marshal:    writer.Marshal,
	Unmarshal:  reader.Unmarshal,
	NewEncoder: newEncoder,
	NewDecoder: func(r io.Reader) codec.Decoder { return reader.NewDecoder(r) },
	Reusing:    codec.Buffering(newEncoder),
}

func newEncoder(w io.Writer) codec.Encoder { return writer.NewEncoder(w) }
