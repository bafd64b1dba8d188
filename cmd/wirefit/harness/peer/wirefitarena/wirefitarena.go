// Package wirefitarena adapts wirefit/arena, for each of Wirefit's codecs.
package wirefitarena

import (
	"io"
	"reflect"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Decoder reads a stream into an arena.
type Decoder interface {
	DecodeIn(a *arena.Arena, v any) error
}

// Recycling returns [codec.Codec.Recycling] for a codec's UnmarshalIn and NewDecoder. Each
// message costs one Reset and one target, which is made as arena.New makes it. A codec
// without streams, which is never asked to read one, has a nil newDecoder.
func Recycling[D Decoder](unmarshalIn func(*arena.Arena, []byte, any) error, newDecoder func(io.Reader) D) func(reflect.Type, [][]byte) codec.Recycler {
	return func(t reflect.Type, _ [][]byte) codec.Recycler {
		a, typ := new(arena.Arena), mem.TypeOf(t)
		return codec.Recycler{
			New: func() any {
				a.Reset()
				return typ.Pointer((*mem.Arena)(a).New(typ))
			},
			Unmarshal: func(data []byte, v any) error { return unmarshalIn(a, data, v) },
			Decode:    func(r io.Reader, v any) error { return newDecoder(r).DecodeIn(a, v) },
		}
	}
}
