package protomodel

import (
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// JSONName returns the name of an enum value in JSON. That is its own, unless the option
// (pb.enumvalue.json).string gives another, which protobuf-go knows from v1.37 on.
func JSONName(vd protoreflect.EnumValueDescriptor) string {
	xt, err := protoregistry.GlobalTypes.FindExtensionByName("pb.enumvalue.json")
	if err == nil && vd.Options() != nil && vd.Options().ProtoReflect().Has(xt.TypeDescriptor()) {
		option := vd.Options().ProtoReflect().Get(xt.TypeDescriptor()).Message()
		if fd := option.Descriptor().Fields().ByName("string"); fd != nil && option.Has(fd) {
			return option.Get(fd).String()
		}
	}
	return string(vd.Name())
}

// Numbers returns the numbers of an enum's values, by all the names that JSON may have for them.
func Numbers(ed protoreflect.EnumDescriptor) map[string]int32 {
	numbers := map[string]int32{}
	for i := range ed.Values().Len() {
		numbers[JSONName(ed.Values().Get(i))] = int32(ed.Values().Get(i).Number())
	}
	for i := range ed.Values().Len() { // a value's own name wins
		numbers[string(ed.Values().Get(i).Name())] = int32(ed.Values().Get(i).Number())
	}
	return numbers
}
