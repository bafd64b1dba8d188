// Package hyperpb adapts buf.build/go/hyperpb, which parses into read-only messages of its
// own. It takes only the descriptor of a generated type.
package hyperpb

import (
	"reflect"

	"buf.build/go/hyperpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec has no mode but recycling.
var Codec = codec.Codec{Recycling: recycling}

func recycling(t reflect.Type, samples [][]byte) codec.Recycler {
	generated := reflect.New(t).Interface().(proto.Message).ProtoReflect()
	typ, shared := compile(generated.Descriptor(), samples), new(hyperpb.Shared)
	read := readers{}.ofMessage(generated.Descriptor())
	shared.NewMessage(typ) // Free panics unless there is something to free
	return codec.Recycler{
		New: func() any {
			shared.Free()
			return shared.NewMessage(typ)
		},
		Unmarshal: func(data []byte, v any) error {
			m := v.(*hyperpb.Message)
			err := m.Unmarshal(data)
			if err == nil {
				read(protoreflect.ValueOfMessage(m))
			}
			return err
		},
		Export: func(v any) (any, error) {
			data, err := proto.Marshal(v.(proto.Message))
			if err != nil {
				return nil, err
			}
			copied := generated.New().Interface()
			return copied, proto.Unmarshal(data, copied)
		},
	}
}

// compile returns a parser that is optimized for the samples, as the library advises. In v0.1.3
// that parser puts empty elements before those of a list of strings or bytes. Where it does,
// the library is measured without the profile, since wrong values would not count.
func compile(md protoreflect.MessageDescriptor, samples [][]byte) *hyperpb.MessageType {
	typ, shared := hyperpb.CompileMessageDescriptor(md), new(hyperpb.Shared)
	profile := typ.NewProfile()
	for _, sample := range samples {
		_ = shared.NewMessage(typ).Unmarshal(sample, hyperpb.WithRecordProfile(profile, 1)) // the check meets the error again
		shared.Free()
	}
	optimized := typ.Recompile(profile)
	for _, sample := range samples {
		want, got := hyperpb.NewMessage(typ), hyperpb.NewMessage(optimized)
		if want.Unmarshal(sample) != nil || got.Unmarshal(sample) != nil || !proto.Equal(got, want) {
			return typ
		}
	}
	return optimized
}

// A reader gets every value within v, since the library leaves part of decoding to its
// getters. It is nil for a scalar, which is complete once it has been got.
type reader func(v protoreflect.Value)

// readers has one for each message, so that no descriptor is examined on the clock.
type readers map[protoreflect.FullName]reader

func (rs readers) ofMessage(md protoreflect.MessageDescriptor) reader {
	if md == nil {
		return nil
	}
	if read := rs[md.FullName()]; read != nil {
		return read
	}
	fields := make([]reader, md.Fields().Len())
	visit := func(fd protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		if read := fields[fd.Index()]; read != nil {
			read(v)
		}
		return true
	}
	rs[md.FullName()] = func(v protoreflect.Value) { v.Message().Range(visit) }
	for i := range fields {
		fields[i] = rs.ofField(md.Fields().Get(i))
	}
	return rs[md.FullName()]
}

func (rs readers) ofField(fd protoreflect.FieldDescriptor) reader {
	if fd.IsMap() {
		read := rs.ofMessage(fd.MapValue().Message())
		visit := func(_ protoreflect.MapKey, v protoreflect.Value) bool {
			if read != nil {
				read(v)
			}
			return true
		}
		return func(v protoreflect.Value) { v.Map().Range(visit) }
	}
	read := rs.ofMessage(fd.Message())
	if !fd.IsList() {
		return read
	}
	return func(v protoreflect.Value) {
		list := v.List()
		for i := range list.Len() {
			if element := list.Get(i); read != nil {
				read(element)
			}
		}
	}
}
