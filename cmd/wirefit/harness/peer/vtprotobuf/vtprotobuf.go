// Package vtprotobuf adapts the code that planetscale/vtprotobuf generates.
package vtprotobuf

import (
	"errors"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

type message interface {
	MarshalVT() ([]byte, error)
	UnmarshalVT(data []byte) error
	SizeVT() int
	MarshalToSizedBufferVT(dst []byte) (int, error)
}

// Pooled is for messages that went through the plugin with its feature "pool", which changes
// their UnmarshalVT. It keeps one root message, which spares it the pool of those.
var Pooled = codec.Codec{
	Marshal:   Codec.Marshal,
	Unmarshal: Codec.Unmarshal,
	Recycling: func(t reflect.Type, _ [][]byte) codec.Recycler {
		target := reflect.New(t).Interface()
		pooled, ok := target.(interface{ ResetVT() })
		return codec.Recycler{New: func() any {
			if ok { // or else Unmarshal refuses it
				pooled.ResetVT()
			}
			return target
		}}
	},
}

// Codec takes only messages that went through the plugin.
var Codec = codec.Codec{
	Marshal: func(v any) ([]byte, error) {
		if m, ok := v.(message); ok {
			return m.MarshalVT()
		}
		return nil, errors.ErrUnsupported
	},
	Unmarshal: func(data []byte, v any) error {
		if m, ok := v.(message); ok {
			return m.UnmarshalVT(data)
		}
		return errors.ErrUnsupported
	},
	Reusing: codec.Appending(func(dst []byte, v any) ([]byte, error) {
		m, ok := v.(message)
		if !ok {
			return nil, errors.ErrUnsupported
		}
		size := m.SizeVT()
		dst = slices.Grow(dst, size)[:len(dst)+size]
		_, err := m.MarshalToSizedBufferVT(dst)
		return dst, err
	}),
	Aliasing: func(data []byte, v any) error {
		if m, ok := v.(interface{ UnmarshalVTUnsafe(data []byte) error }); ok { // a user's code may lack it
			return m.UnmarshalVTUnsafe(data)
		}
		return errors.ErrUnsupported
	},
}
