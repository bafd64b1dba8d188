package adapters

import (
	"bytes"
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

// MarshalIndent implements [ginjson.Core].
func (g GinJSON) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	text, err := g.Marshal(v)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = json.Indent(&out, text, prefix, indent)
	return out.Bytes(), err
}
