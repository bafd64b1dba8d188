// Package gob adapts encoding/gob.
package gob

import (
	"encoding/gob"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec writes the type description in each message, as it must when messages are decoded
// separately. A stream has the description once.
var Codec = codec.Codec{
	NewEncoder: func(w io.Writer) codec.Encoder { return gob.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return gob.NewDecoder(r) },
}.Handling()

// These are the types that JSON decodes into an interface, besides the scalars that gob
// already knows.
func init() {
	gob.Register(map[string]any{})
	gob.Register([]any{})
}
