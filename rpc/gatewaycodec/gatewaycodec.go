// Package gatewaycodec makes [github.com/wirefit/wirefit/protojson] the JSON codec of
// grpc-gateway:
//
//	mux := runtime.NewServeMux(gatewaycodec.WithMarshaler())
//
// Clients need no change. The marshaler reads and writes what a [runtime.JSONPb] within a
// [runtime.HTTPBodyMarshaler] does, in unary calls and in streams. Its JSON has no random
// spaces, and errors may be worded differently.
//
// The options body and response_body can name a field that is not a message. Lists of messages
// run on Wirefit's codec, as do maps of messages in a response. Scalars, enums and other lists
// and maps are handed to a JSONPb, which defines their JSON.
//
// The gateway calls its server through gRPC, so use
// [github.com/wirefit/wirefit/rpc/grpccodec] as well.
package gatewaycodec

import (
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	reference "google.golang.org/protobuf/encoding/protojson"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/protojson"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// WithMarshaler replaces the default marshaler of a [runtime.ServeMux] with that of
// [DefaultConfig].
func WithMarshaler() runtime.ServeMuxOption {
	return runtime.WithMarshalerOption(runtime.MIMEWildcard, must.Get(New(DefaultConfig())))
}

// DefaultConfig returns the options of the gateway's default marshaler: EmitUnpopulated and
// DiscardUnknown. Like that one, it has no limit on the size of a request.
func DefaultConfig() protojson.Config {
	return protojson.Config{EmitUnpopulated: true, DiscardUnknown: true}
}

// New returns a marshaler for [runtime.WithMarshalerOption], or an error that names the
// invalid field of config. It is safe for concurrent use, and is also [runtime.Delimited].
//
// MaxSize limits each JSON value in a request, and no more than that is read. MaxMemory limits
// each message that Wirefit decodes, so it does not bound a list or a map of them as a whole.
// Every Ownership is safe.
func New(config protojson.Config) (runtime.Marshaler, error) {
	m := &marshaler{indent: config.Indent}
	var err error
	if m.whole, err = protojson.New(config); err != nil {
		return nil, err
	}
	config.Indent = ""
	m.part = must.Get(protojson.New(config))
	m.values = must.Get(json.New(json.Config{MaxSize: config.MaxSize}))
	m.stock = &runtime.JSONPb{
		MarshalOptions: reference.MarshalOptions{
			AllowPartial: config.AllowPartial, UseProtoNames: config.UseProtoNames, UseEnumNumbers: config.UseEnumNumbers,
			EmitUnpopulated: config.EmitUnpopulated, EmitDefaultValues: config.EmitDefaultValues, Resolver: config.Resolver,
		},
		UnmarshalOptions: reference.UnmarshalOptions{
			AllowPartial: config.AllowPartial, DiscardUnknown: config.DiscardUnknown, Resolver: config.Resolver, RecursionLimit: config.MaxDepth,
		},
	}
	return &runtime.HTTPBodyMarshaler{Marshaler: m}, nil
}

type marshaler struct {
	whole  *protojson.Codec
	part   *protojson.Codec // for a message in a list or a map, which is indented afterwards
	values *json.Codec      // splits a request into JSON values
	stock  *runtime.JSONPb  // for what is not a message; it does not indent either
	indent string
}

func (*marshaler) ContentType(any) string { return "application/json" }

func (*marshaler) Delimiter() []byte { return []byte{'\n'} }
