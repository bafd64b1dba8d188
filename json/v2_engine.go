//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

// The files named v2_* hold what package json/v2 adds to this engine. Its rules are a
// [jsonrules.Dialect] of the same plans, which chooses other functions where they differ.

func init() {
	jsonrules.NewEngine = func(l jsonrules.Limits) jsonrules.Engine {
		c := newCodec(Config{Ownership: l.Ownership, MaxDepth: l.MaxDepth, MaxSize: l.MaxSize, MaxMemory: l.MaxMemory}, nil)
		c.exactNames = true
		return &engineV2{c}
	}
}

// An engineV2 is a [jsonrules.Engine].
type engineV2 struct {
	codec *Codec // for its limits, and its checks of generated messages
}

func (g *engineV2) CheckWriting(v any) error { return g.codec.messageCheckOf(v).writing }

func (g *engineV2) CheckReading(data []byte, v any) error {
	if keys := g.codec.messageCheckOf(v).reading; keys != nil {
		return keys.check(data, &g.codec.config)
	}
	return nil
}

var valueType = reflect.TypeFor[jsontext.Value]()

var typesV2 = jsonrules.Types{
	Value:      valueType,
	HasMethods: func(t reflect.Type) bool { return encodesItself(t, true) || decodesItself(t) },
}
