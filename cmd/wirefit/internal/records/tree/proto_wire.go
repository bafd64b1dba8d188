package tree

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// wireNames are those of Protobuf's guide to its encoding.
var wireNames = [...]string{"varint", "i64", "len", "group", "end group", "i32"}

// A field is a tag and what follows it. Each end of a group is a field of its own.
type field struct {
	number          protowire.Number
	wire            protowire.Type
	tag, head, size int    // bytes of the tag, of the length, and of all
	bits            uint64 // the number, or the length that is claimed
	payload         []byte
	overlong        bool
}

// What readField finds wrong. They are made once, since most guesses end in one.
var (
	errCutTag     = errors.New("a tag is cut off")
	errCutNumber  = errors.New("a number is cut off")
	errCutPayload = errors.New("a payload is cut off")
	errLongVarint = errors.New("a varint runs past 64 bits")
	errZeroNumber = errors.New("the tag has field number 0, which no field may have")
	errHighNumber = errors.New("the tag has a field number above 536,870,911")
	errWireType   = errors.New("the tag has wire type 6 or 7, which do not exist")
)

func isCut(err error) bool {
	return errors.Is(err, errCutTag) || errors.Is(err, errCutNumber) || errors.Is(err, errCutPayload)
}

// readField reads the field that b starts with. If the tag is good and the rest is not,
// the field has a number and takes all of b.
func readField(b []byte) (f field, err error) {
	tag, n := protowire.ConsumeVarint(b)
	switch {
	case n < 0:
		return f, numberError(b, errCutTag)
	case tag>>3 == 0:
		return f, errZeroNumber
	case tag>>3 > uint64(protowire.MaxValidNumber):
		return f, errHighNumber
	case tag&7 > uint64(protowire.Fixed32Type):
		return f, errWireType
	}
	f = field{number: protowire.Number(tag >> 3), wire: protowire.Type(tag & 7), tag: n, size: n, overlong: n > protowire.SizeVarint(tag)}
	if f.wire == protowire.StartGroupType || f.wire == protowire.EndGroupType {
		return f, nil
	}
	rest := b[n:]
	if f.bits, n = consumeNumber(f.wire, rest); n < 0 {
		f.size, f.payload = len(b), rest
		return f, numberError(rest, errCutNumber)
	}
	f.size += n
	if f.wire == protowire.VarintType || f.wire == protowire.BytesType {
		f.overlong = f.overlong || n > protowire.SizeVarint(f.bits)
	}
	if f.wire != protowire.BytesType {
		return f, nil
	}
	if f.head, f.payload = n, rest[n:]; f.bits > uint64(len(f.payload)) {
		err = errCutPayload
	} else {
		f.payload = f.payload[:f.bits]
	}
	f.size += len(f.payload)
	return f, err
}

// numberError tells why b starts with no number: ten bytes are enough for any.
func numberError(b []byte, cut error) error {
	if len(b) < protowire.SizeVarint(math.MaxUint64) {
		return cut
	}
	return errLongVarint
}

// explain words an error of readField, where whole is what the bytes belong to.
func (f field) explain(err error, whole string) string {
	switch {
	case errors.Is(err, errCutTag):
		return whole + " ends within a tag"
	case errors.Is(err, errCutPayload):
		return fmt.Sprintf("field %d claims %s, and %s ends after %d", f.number, records.ByteCount(f.bits), whole, len(f.payload))
	case errors.Is(err, errCutNumber) && f.wire == protowire.BytesType:
		return fmt.Sprintf("%s ends before the length of field %d is complete", whole, f.number)
	case errors.Is(err, errCutNumber):
		return fmt.Sprintf("%s ends before the %s of field %d is complete", whole, wireNames[f.wire], f.number)
	}
	return err.Error()
}

// consumeNumber reads a fixed-size number, or for any other wire type a varint.
func consumeNumber(wire protowire.Type, b []byte) (bits uint64, n int) {
	switch wire {
	case protowire.Fixed32Type:
		v, n := protowire.ConsumeFixed32(b)
		return uint64(v), n
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(b)
	}
	return protowire.ConsumeVarint(b)
}

// number reads bits as a parser of the given type does.
func number(kind protoreflect.Kind, enum protoreflect.EnumDescriptor, bits uint64) Value {
	switch kind {
	case protoreflect.BoolKind:
		return Value{Kind: Bool, Bits: bits}
	case protoreflect.EnumKind:
		if v := enum.Values().ByNumber(protoreflect.EnumNumber(bits)); v != nil {
			return Value{Kind: Enum, Bits: uint64(int32(bits)), Text: string(v.Name())}
		}
		return Value{Kind: Int, Bits: uint64(int32(bits))}
	case protoreflect.Int32Kind, protoreflect.Sfixed32Kind:
		return Value{Kind: Int, Bits: uint64(int32(bits))}
	case protoreflect.Int64Kind, protoreflect.Sfixed64Kind:
		return Value{Kind: Int, Bits: bits}
	case protoreflect.Sint32Kind:
		return Value{Kind: Sint, Bits: uint64(protowire.DecodeZigZag(bits & math.MaxUint32))}
	case protoreflect.Sint64Kind:
		return Value{Kind: Sint, Bits: uint64(protowire.DecodeZigZag(bits))}
	case protoreflect.Uint32Kind:
		return Value{Kind: Uint, Bits: bits & math.MaxUint32}
	case protoreflect.FloatKind:
		return Value{Kind: Float, Bits: bits}
	case protoreflect.DoubleKind:
		return Value{Kind: Double, Bits: bits}
	}
	return Value{Kind: Uint, Bits: bits}
}
