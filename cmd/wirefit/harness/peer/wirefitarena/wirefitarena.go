// Package wirefitarena adapts wirefit/arena, for each of Wirefit's codecs.
package wirefitarena

import (
	"reflect"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Recycling returns codec.Codec.Recycling for a codec's UnmarshalIn. Each message costs
// one Reset and one target, which is made as arena.New makes it.
func Recycling(unmarshalIn func(*arena.Arena, []byte, any) error) func(reflect.Type) (func() any, func([]byte, any) error) {
	return func(t reflect.Type) (func() any, func([]byte, any) error) {
		a, typ := new(arena.Arena), mem.TypeOf(t)
		newValue := func() any {
			a.Reset()
			return typ.Pointer((*mem.Arena)(a).New(typ))
		}
		return newValue, func(data []byte, v any) error { return unmarshalIn(a, data, v) }
	}
}
