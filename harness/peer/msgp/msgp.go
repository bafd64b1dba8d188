// Package msgp adapts the code that tinylib/msgp generates.
package msgp

import (
	"errors"

	"github.com/tinylib/msgp/msgp"

	"github.com/wirefit/wirefit/harness/codec"
)

// Codec takes only types that went through the generator.
var Codec = codec.Codec{
	Marshal: func(v any) ([]byte, error) {
		if m, ok := v.(msgp.Marshaler); ok {
			return m.MarshalMsg(nil) // allocates once, by its estimate of the size
		}
		return nil, errors.ErrUnsupported
	},
	Unmarshal: func(data []byte, v any) error {
		if u, ok := v.(msgp.Unmarshaler); ok {
			_, err := u.UnmarshalMsg(data)
			return err
		}
		return errors.ErrUnsupported
	},
}
