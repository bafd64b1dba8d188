// Package connectcodec installs Wirefit's Protobuf and protojson codecs in connect-go v2.
//
//	connecthttp.Mount(mux, server, connectcodec.WithCodecs())
//
// The other end needs no change. The codecs read and write what Connect's own do, in all
// three protocols and in GET requests: unknown JSON keys are skipped, and an empty JSON
// message is an error. The JSON has no random spaces, and errors may be worded differently.
//
// Only [connecthttp.WithReadMaxBytes] limits the size of a message, to 4 MiB by default.
package connectcodec

import (
	"slices"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"

	"github.com/wirefit/wirefit/rpc/connectcodec/internal/defaults"
)

// WithCodecs makes a handler or a client use Wirefit's codecs for Protobuf and JSON. A client
// sends Protobuf, unless it also has [connecthttp.WithProtoJSON].
//
// Any codecs that you give replace those of the same names, and a client sends with the
// first. One of Wirefit's takes at most 4 MiB unless its Config has a MaxSize.
func WithCodecs(codecs ...connect.Codec) connecthttp.Option {
	return connecthttp.WithCodecs(slices.Concat(codecs, []connect.Codec{defaults.Proto, defaults.JSON})...)
}
