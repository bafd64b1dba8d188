package message

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/json"
)

// overlay sets in target the fields that text mentions, from body, which was decoded from
// text. Only the text tells a zero from a field that is absent.
func overlay(target, body protoreflect.Message, text []byte) {
	var members map[string]json.RawMessage
	if isWellKnown(target.Descriptor()) || json.Unmarshal(text, &members) != nil {
		proto.Reset(target.Interface())
		proto.Merge(target.Interface(), body.Interface())
		return
	}
	for name, value := range members {
		fd := fieldNamed(target.Descriptor(), name)
		switch null := string(value) == "null"; {
		case fd == nil:
		case !body.Has(fd):
			// As in a struct, null leaves a scalar alone, and {} a map.
			if fd.IsMap() && null || fd.IsList() || !fd.IsMap() && null == fd.HasPresence() {
				target.Clear(fd)
			}
		case fd.IsMap():
			for key, elem := range body.Get(fd).Map().Range {
				target.Mutable(fd).Map().Set(key, elem)
			}
		case fd.Message() != nil && !fd.IsList() && target.Has(fd):
			overlay(target.Mutable(fd).Message(), body.Get(fd).Message(), value)
		default:
			target.Set(fd, body.Get(fd))
		}
	}
	for fd, value := range body.Range {
		if fd.IsExtension() {
			target.Set(fd, value)
		}
	}
}
