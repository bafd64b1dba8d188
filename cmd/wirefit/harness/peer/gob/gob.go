// Package gob adapts encoding/gob.
package gob

import (
	"encoding/gob"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec describes the type anew in each message, as it must where messages are read
// apart. A stream describes it once.
var Codec = codec.Codec{
	NewEncoder: func(w io.Writer) codec.Encoder { return gob.NewEncoder(w) },
	NewDecoder: func(r io.Reader) codec.Decoder { return gob.NewDecoder(r) },
}.Handling()

// These are what JSON puts into an interface, beside the scalars that gob knows.
func init() {
	gob.Register(map[string]any{})
	gob.Register([]any{})
}
