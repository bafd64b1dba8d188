package adapters

import (
	"io"

	ginjson "github.com/gin-gonic/gin/codec/json"

	"github.com/wirefit/wirefit/json"
)

// GinJSON is for Gin 1.11 or later. Before serving, set ginjson.API = GinJSON{codec}.
type GinJSON struct{ *json.Codec }

// NewEncoder implements [ginjson.Core].
func (g GinJSON) NewEncoder(w io.Writer) ginjson.Encoder { return g.Codec.NewEncoder(w) }

// NewDecoder implements [ginjson.Core].
func (g GinJSON) NewDecoder(r io.Reader) ginjson.Decoder { return g.Codec.NewDecoder(r) }
