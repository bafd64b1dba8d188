// Package msgp adapts the code that tinylib/msgp generates.
package msgp

import (
	"errors"
	"io"

	"github.com/tinylib/msgp/msgp"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec takes types that went through the generator, and any.
var Codec = codec.Codec{
	Marshal: func(v any) ([]byte, error) { return appendTo(nil, v) }, // allocates once, by its estimate of the size
	Unmarshal: func(data []byte, v any) (err error) {
		if u, ok := v.(msgp.Unmarshaler); ok {
			_, err = u.UnmarshalMsg(data)
			return err
		}
		if target, ok := v.(*any); ok {
			*target, _, err = msgp.ReadIntfBytes(data)
			return err
		}
		return errors.ErrUnsupported
	},
	NewEncoder: func(w io.Writer) codec.Encoder {
		writer := msgp.NewWriter(w)
		return codec.Func(func(v any) error {
			if e, ok := v.(msgp.Encodable); ok {
				return errors.Join(e.EncodeMsg(writer), writer.Flush())
			}
			return errors.ErrUnsupported
		})
	},
	NewDecoder: func(r io.Reader) codec.Decoder {
		reader := msgp.NewReader(r)
		return codec.Func(func(v any) error {
			if d, ok := v.(msgp.Decodable); ok {
				return d.DecodeMsg(reader)
			}
			return errors.ErrUnsupported
		})
	},
	Recycling: codec.ResettingOmitted,
	Reusing:   codec.Appending(appendTo),
}

func appendTo(dst []byte, v any) ([]byte, error) {
	if m, ok := v.(msgp.Marshaler); ok {
		return m.MarshalMsg(dst)
	}
	if target, ok := v.(*any); ok {
		return msgp.AppendIntf(dst, *target)
	}
	return nil, errors.ErrUnsupported
}
