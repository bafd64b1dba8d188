// Package sonic adapts bytedance/sonic.
package sonic

import (
	"errors"
	"io"
	"unsafe"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/ast"
	"github.com/bytedance/sonic/encoder"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

var (
	// Codec is the strict configuration, which always copies its strings.
	Codec = adapt(sonic.ConfigStd, encoder.EscapeHTML|encoder.SortMapKeys|encoder.CompactMarshaler|encoder.ValidateString, nil)
	// Default is what sonic's package-level functions do.
	Default = adapt(sonic.ConfigDefault, 0, func(data []byte, v any) error {
		return sonic.UnmarshalString(unsafe.String(unsafe.SliceData(data), len(data)), v)
	})
)

// adapt takes the encoder's options separately, because a sonic.API cannot append to a
// buffer.
func adapt(json sonic.API, options encoder.Options, aliasing func([]byte, any) error) codec.Codec {
	c := codec.Codec{
		Marshal:    json.Marshal,
		Unmarshal:  json.Unmarshal,
		NewEncoder: func(w io.Writer) codec.Encoder { return json.NewEncoder(w) },
		NewDecoder: func(r io.Reader) codec.Decoder { return json.NewDecoder(r) },
		Recycling:  codec.ResettingAll,
		Reusing: func() func(any) ([]byte, error) {
			buf := new([]byte)
			return func(v any) ([]byte, error) {
				*buf = (*buf)[:0]
				err := encoder.EncodeInto(buf, v, options)
				return *buf, err
			}
		},
		Aliasing: aliasing,
		Getting:  getting,
	}
	if sonic.APIKind == sonic.UseStdJSON {
		c.Engine = "encoding/json, for want of support for this Go or CPU"
	}
	return c
}

// getting is sonic.Get without the copy of the result.
func getting(path []any) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		node, err := sonic.GetWithOptions(data, ast.SearchOptions{ValidateJSON: true}, path...)
		if err != nil {
			if errors.Is(err, ast.ErrNotExist) {
				err = nil
			}
			return nil, err
		}
		raw, err := node.Raw()
		return unsafe.Slice(unsafe.StringData(raw), len(raw)), err
	}
}
