package protojson

import (
	"strings"

	reference "google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// referenceHook lets tests see that something went to protobuf-go.
var referenceHook func()

func (o *MarshalOptions) marshal(dst []byte, m proto.Message) ([]byte, error) {
	if referenceHook != nil {
		referenceHook()
	}
	text, err := reference.MarshalOptions{
		Multiline: o.Multiline, Indent: o.Indent, AllowPartial: o.AllowPartial, UseProtoNames: o.UseProtoNames, UseEnumNumbers: o.UseEnumNumbers,
		EmitUnpopulated: o.EmitUnpopulated, EmitDefaultValues: o.EmitDefaultValues, Resolver: o.Resolver,
	}.Marshal(m)
	if text == nil {
		return nil, err
	}
	if indent := o.indent(); indent != "" {
		return jsonwire.AppendIndented(dst, mem.String(text), "", indent), err
	}
	return jsonwire.AppendCompact(dst, mem.String(text)), err
}

func (c *Config) unmarshal(_ *mem.Arena, data []byte, m proto.Message) error {
	if referenceHook != nil {
		referenceHook()
	}
	return reference.UnmarshalOptions{AllowPartial: c.AllowPartial, DiscardUnknown: c.DiscardUnknown, Resolver: c.Resolver, RecursionLimit: c.MaxDepth}.Unmarshal(data, m)
}

// isTooDeep goes by the text, since protobuf-go has no value or type for this error.
func isTooDeep(err error) bool {
	return err != nil && strings.HasSuffix(err.Error(), "exceeded max recursion depth")
}
