//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

func (g *engineV2) Marshal(v any, rules *jsonrules.Rules) ([]byte, error) {
	noteReferenceCall()
	return stdv2.Marshal(v, rules.Options)
}

func (g *engineV2) Append(dst []byte, v any, rules *jsonrules.Rules) ([]byte, error) {
	text, err := g.Marshal(v, rules)
	if err != nil {
		return dst, err
	}
	return append(dst, text...), nil
}

func (g *engineV2) MarshalWrite(w io.Writer, v any, rules *jsonrules.Rules) error {
	noteReferenceCall()
	return stdv2.MarshalWrite(w, v, rules.Options)
}

func (g *engineV2) MarshalEncode(out *jsontext.Encoder, v any, options []stdv2.Options) error {
	noteReferenceCall()
	return stdv2.MarshalEncode(out, v, options...)
}
