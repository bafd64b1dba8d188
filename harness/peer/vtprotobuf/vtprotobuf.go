// Package vtprotobuf adapts the code that planetscale/vtprotobuf generates.
package vtprotobuf

import (
	"errors"

	"github.com/wirefit/wirefit/harness/codec"
)

type message interface {
	MarshalVT() ([]byte, error)
	UnmarshalVT(data []byte) error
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
}
