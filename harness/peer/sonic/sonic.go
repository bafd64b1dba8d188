// Package sonic adapts bytedance/sonic.
package sonic

import (
	"io"

	"github.com/bytedance/sonic"

	"github.com/wirefit/wirefit/harness/codec"
)

var (
	// Codec is the strict configuration.
	Codec = adapt(sonic.ConfigStd)
	// Default is what sonic's package-level functions do.
	Default = adapt(sonic.ConfigDefault)
)

func adapt(json sonic.API) codec.Codec {
	c := codec.Codec{
		Marshal:   json.Marshal,
		Unmarshal: json.Unmarshal,
		Encode:    func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
		Decode:    func(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) },
	}
	if sonic.APIKind == sonic.UseStdJSON {
		c.Engine = "encoding/json, for want of support for this Go or CPU"
	}
	return c
}
