package msgpack

import (
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A generated Protobuf message is written as its Go struct, as far as that holds its data.

// isBookkeeping knows the fields that protoc-gen-go adds to every message.
func isBookkeeping(sf reflect.StructField) bool {
	return sf.Type.Name() == "MessageState" || sf.Name == "sizeCache" || sf.Name == "unknownFields"
}

const (
	protobufAdvice = ": write the message as Protobuf, or give it a conversion"
	opaqueRefusal  = "only its methods can see the fields of this Protobuf message" + protobufAdvice
	oneofRefusal   = "a oneof could not be read back" + protobufAdvice
)

func isOneof(sf reflect.StructField) bool { return sf.Tag.Get("protobuf_oneof") != "" }

func encodeOneof(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	if !p.HoldsNil() {
		return e.refuse(plan, oneofRefusal)
	}
	return e.code(n, codeNil)
}

// decodeOpaque takes only a value without data. Stored data may hold one, with the
// exported fields that protoc-gen-go keeps for itself.
func decodeOpaque(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(mapFamily, i, depthLeft)
	if _, isArray := d.open(arrayFamily, i, depthLeft); next < 0 && isArray < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	for ; count > 0 && next >= 0; count-- {
		from, end := d.text(next)
		if end < 0 || !strings.HasPrefix(d.src[from:end], "XXX_") {
			return decodeUnsupported(d, plan, p, i, depthLeft)
		}
		next = d.skip(end, depthLeft-1)
	}
	return d.skip(i, depthLeft)
}
