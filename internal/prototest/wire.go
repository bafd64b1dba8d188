package prototest

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// WireTypes are those that a field can begin with.
var WireTypes = []protowire.Type{
	protowire.VarintType, protowire.Fixed32Type, protowire.Fixed64Type, protowire.BytesType, protowire.StartGroupType,
}

// RandomField returns the encoding of one well-formed field.
func RandomField(r enginetest.Rand, number protowire.Number, wire protowire.Type) []byte {
	out := protowire.AppendTag(nil, number, wire)
	var body []byte
	switch {
	case wire == protowire.VarintType:
		return protowire.AppendVarint(out, enginetest.Pick(r, 0, 1, r.Bits(), r.Bits()))
	case wire == protowire.Fixed32Type:
		return protowire.AppendFixed32(out, uint32(r.Bits()))
	case wire == protowire.Fixed64Type:
		return protowire.AppendFixed64(out, r.Bits())
	case r.Chance(60):
		body = RandomField(r, 1+protowire.Number(r.IntN(4)), enginetest.Pick(r, WireTypes...))
	case wire == protowire.BytesType && r.Chance(40):
		body = []byte(r.Text())
	}
	if wire == protowire.BytesType {
		return protowire.AppendBytes(out, body)
	}
	return protowire.AppendGroup(out, number, body)
}

// UnknownField returns a field whose number no schema of these tests declares. One of
// the numbers lies in their extension ranges.
func UnknownField(r enginetest.Rand) []byte {
	number := enginetest.Pick[protowire.Number](r, 1000, 19_500, protowire.MaxValidNumber-1)
	return RandomField(r, number, enginetest.Pick(r, WireTypes...))
}
