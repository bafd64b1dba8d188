package protosample

import (
	"encoding/base64"

	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// addHexIDs adds the names of the fields of bytes whose JSON was plainly hex, which protojson
// has read as base64.
func addHexIDs(names map[string]bool, m protoreflect.Message) {
	_ = protorange.Range(m, func(p protopath.Values) error { // it returns only the function's errors
		last := p.Index(-1)
		if data, ok := last.Value.Interface().([]byte); ok && text.IsHexID(base64.RawStdEncoding.EncodeToString(data)) {
			field := last.Step.FieldDescriptor()
			if field == nil { // the step is into a list or a map
				field = p.Index(-2).Step.FieldDescriptor()
			}
			names[field.JSONName()] = true
		}
		return nil
	})
}
