// Package protobufgo adapts google.golang.org/protobuf, which is also the referee
// of its format.
package protobufgo

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/harness/codec"
)

// Codec is the library with its defaults. It takes only generated messages.
var Codec = codec.Codec{
	Marshal: func(v any) ([]byte, error) {
		if m, ok := v.(proto.Message); ok {
			return proto.Marshal(m)
		}
		return nil, errors.ErrUnsupported
	},
	Unmarshal: func(data []byte, v any) error {
		if m, ok := v.(proto.Message); ok {
			return proto.Unmarshal(data, m)
		}
		return errors.ErrUnsupported
	},
}
