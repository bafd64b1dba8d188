//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

func (g *engineV2) Unmarshal(_ *mem.Arena, data []byte, v any, rules *jsonrules.Rules) error {
	noteReferenceCall()
	return stdv2.Unmarshal(data, v, rules.Options)
}

func (g *engineV2) UnmarshalRead(r io.Reader, v any, rules *jsonrules.Rules) error {
	noteReferenceCall()
	return stdv2.UnmarshalRead(r, v, rules.Options)
}

func (g *engineV2) UnmarshalDecode(in *jsontext.Decoder, v any, options []stdv2.Options) error {
	noteReferenceCall()
	return stdv2.UnmarshalDecode(in, v, options...)
}

func (g *engineV2) UnmarshalAll(r io.Reader, v any, rules *jsonrules.Rules) error {
	return stream.ReadAll(r, g.codec.config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		if err := g.CheckReading(mem.Bytes(message), v); err != nil {
			return false, err
		}
		return true, g.Unmarshal(nil, mem.Bytes(message), v, rules)
	})
}
