package protomap

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/tool/schema/marks"
)

// scalar returns a value that is no message. No bytes stand for its zero.
func (d *decoder) scalar(f *field, part []byte) Value {
	var v Value
	switch {
	case f.marks.Has(marks.JSON):
		return d.json(part)
	case f.Kind() == protoreflect.BytesKind:
		v = Value{Kind: Bytes, Text: string(part)}
	case f.Kind() == protoreflect.StringKind:
		if v = (Value{Kind: String, Text: string(part)}); !utf8.Valid(part) {
			d.lose(notUnicode)
			v.Text = strings.ToValidUTF8(v.Text, "\uFFFD")
		}
	default:
		bits, _ := f.consumeNumber(part)
		if v = f.number(bits); d.finite && !v.isFinite() {
			d.lose(notFinite)
		}
	}
	if f.marks.Has(marks.Quoted) {
		return Value{Kind: String, Text: string(v.AppendJSON(nil))}
	}
	return v
}

func (d *decoder) json(text []byte) Value {
	if len(text) == 0 {
		return Value{}
	}
	v, err := ParseJSON(text)
	if err != nil || !utf8.Valid(text) {
		d.lose("text that is not JSON, in a field that is marked as JSON")
		return Value{}
	}
	return v
}

// consumeNumber is protowire's Consume function for the field's wire type.
func (f *field) consumeNumber(part []byte) (bits uint64, size int) {
	switch f.wireType() {
	case protowire.Fixed32Type:
		bits, size := protowire.ConsumeFixed32(part)
		return uint64(bits), size
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(part)
	}
	return protowire.ConsumeVarint(part)
}

// isZero reports whether a field without presence that holds part counts as unset.
func (f *field) isZero(part []byte) bool {
	if !f.isNumeric() {
		return len(part) == 0
	}
	bits, _ := f.consumeNumber(part)
	return bits == 0
}

func (f *field) number(bits uint64) Value {
	var n int64
	switch f.Kind() {
	case protoreflect.BoolKind:
		return boolean(bits != 0)
	case protoreflect.FloatKind:
		return Float(float64(math.Float32frombits(uint32(bits))), 32)
	case protoreflect.DoubleKind:
		return Float(math.Float64frombits(bits), 64)
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return Value{Kind: Number, Text: strconv.FormatUint(bits, 10)}
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		n = int64(uint32(bits))
	case protoreflect.Int64Kind, protoreflect.Sfixed64Kind:
		n = int64(bits)
	case protoreflect.Sint32Kind:
		n = protowire.DecodeZigZag(bits & math.MaxUint32)
	case protoreflect.Sint64Kind:
		n = protowire.DecodeZigZag(bits)
	case protoreflect.EnumKind:
		if f.isNullValue() {
			return Value{}
		}
		if named := f.Enum().Values().ByNumber(protoreflect.EnumNumber(bits)); named != nil && !f.marks.Has(marks.Number) {
			return Value{Kind: String, Text: string(named.Name())}
		}
		fallthrough
	default:
		n = int64(int32(bits))
	}
	return Value{Kind: Number, Text: strconv.FormatInt(n, 10)}
}
