package protomodel

import (
	"cmp"
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

func (d *describer) addRPCs(services protoreflect.ServiceDescriptors) {
	for _, service := range listOf(services) {
		for _, method := range listOf(service.Methods()) {
			d.schema.RPCs = append(d.schema.RPCs, &model.RPC{
				Path: fmt.Sprintf("/%s/%s", service.FullName(), method.Name()), Source: d.source(method),
				Request: d.message(method.Input()), Response: d.message(method.Output()),
				Streams: model.Streams{Requests: method.IsStreamingClient(), Responses: method.IsStreamingServer()},
				Options: d.options(method),
			})
		}
	}
}

// options encodes those that may affect a call. Compilers order custom options differently,
// so these are read by their declarations and written again.
func (d *describer) options(method protoreflect.MethodDescriptor) string {
	wire, err := proto.Marshal(method.Options())
	options := new(descriptorpb.MethodOptions)
	errRead := proto.UnmarshalOptions{Resolver: d.types, AllowPartial: true}.Unmarshal(wire, options)
	options.Deprecated, options.Features = nil, nil
	wire, errWrite := proto.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(options)
	if err = cmp.Or(err, errRead, errWrite); err != nil && d.err == nil {
		d.err = fmt.Errorf("%s: the options of %s: %w", d.source(method), method.FullName(), err)
	}
	return string(wire)
}
