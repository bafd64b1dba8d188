// Package connectcodec installs Wirefit's Protobuf and protojson codecs in connect-go v1.
// For v2, see [github.com/wirefit/wirefit/rpc/connectcodec/v2].
//
//	mux.Handle(shopconnect.NewOrdersHandler(service, connectcodec.WithCodecs()))
//
// The other end needs no change. The codecs read and write what Connect's own do, in all
// three protocols and in GET requests: unknown JSON keys are skipped, and an empty JSON
// message is an error. The JSON has no random spaces, and errors may be worded differently.
//
// As with Connect's own codecs, a message may have any size unless you set
// [connect.WithReadMaxBytes].
package connectcodec

import (
	"slices"

	"connectrpc.com/connect"

	"github.com/wirefit/wirefit/rpc/connectcodec/internal/defaults"
)

// WithCodecs makes a handler use Wirefit's codecs for Protobuf and JSON, and a client send
// Protobuf with Wirefit's. For a client that sends JSON, use [WithProtoJSON] instead.
//
// Any codecs that you give replace those of the same names, and a client sends with the
// first. One named "json" also serves application/json; charset=utf-8. Connect uses its
// buffers again, so they must not have the Ownership Aliased.
func WithCodecs(codecs ...connect.Codec) connect.Option {
	var options []connect.Option
	// Among Connect's options the last one counts.
	for _, codec := range slices.Backward(slices.Concat(codecs, []connect.Codec{defaults.Proto, defaults.JSON})) {
		if codec.Name() == defaults.JSON.Name() {
			options = append(options, connect.WithCodec(withCharset{codec}))
		}
		options = append(options, connect.WithCodec(codec))
	}
	return connect.WithOptions(options...)
}

// WithProtoJSON is [connect.WithProtoJSON] with Wirefit's codec: a client sends JSON.
func WithProtoJSON() connect.ClientOption { return connect.WithCodec(defaults.JSON) }

// withCharset is a JSON codec under the second name that a handler has for it.
type withCharset struct{ connect.Codec }

func (withCharset) Name() string { return "json; charset=utf-8" }

func (c withCharset) MarshalAppend(dst []byte, v any) ([]byte, error) {
	if appender, ok := c.Codec.(interface {
		MarshalAppend(dst []byte, v any) ([]byte, error)
	}); ok {
		return appender.MarshalAppend(dst, v)
	}
	text, err := c.Marshal(v)
	return append(dst, text...), err
}
