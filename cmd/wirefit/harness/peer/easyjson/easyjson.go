// Package easyjson adapts the code that mailru/easyjson generates.
package easyjson

import (
	"errors"
	"io"

	"github.com/mailru/easyjson"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec takes only types that went through the generator.
var Codec = codec.Codec{
	Marshal: func(v any) ([]byte, error) {
		if m, ok := v.(easyjson.Marshaler); ok {
			return easyjson.Marshal(m)
		}
		return nil, errors.ErrUnsupported
	},
	Unmarshal: func(data []byte, v any) error {
		if u, ok := v.(easyjson.Unmarshaler); ok {
			return easyjson.Unmarshal(data, u)
		}
		return errors.ErrUnsupported
	},
	Encode: encode,
	Decode: func(r io.Reader, v any) error {
		if u, ok := v.(easyjson.Unmarshaler); ok {
			return easyjson.UnmarshalFromReader(r, u)
		}
		return errors.ErrUnsupported
	},
	Recycling: codec.ResettingAll,
	Reusing: codec.Buffering(func(w io.Writer) codec.Encoder {
		return codec.Func(func(v any) error { return encode(w, v) })
	}),
}

func encode(w io.Writer, v any) error {
	if m, ok := v.(easyjson.Marshaler); ok {
		_, err := easyjson.MarshalToWriter(m, w)
		return err
	}
	return errors.ErrUnsupported
}
