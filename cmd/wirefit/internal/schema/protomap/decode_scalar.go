package protomap

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// scalar returns a value that is not a message, and is valid until the next call. Empty bytes
// give the zero value.
func (d *decoder) scalar(f *field, part []byte) Value {
	var v Value
	switch f.Kind() {
	case protoreflect.BytesKind:
		if v = (Value{Bytes, mem.String(part)}); d.toJSON && f.marks.Has(marks.Custom) {
			d.lose(customJSON)
		} else if d.toJSON && f.marks.Has(marks.Hex) {
			v = Value{String, hex.EncodeToString(part)}
		}
	case protoreflect.StringKind:
		if v = (Value{String, mem.String(part)}); !utf8.Valid(part) {
			d.lose(notUnicode)
			v.Text = strings.ToValidUTF8(v.Text, "\uFFFD")
		}
	default:
		v = d.number(f, d.bits(f, part))
	}
	if d.ProtoJSON {
		return d.canonical(f, v)
	}
	if d.toJSON && !v.isFinite() {
		d.lose(notFinite)
	}
	if f.marks.Has(marks.Quoted) {
		return Value{String, mem.String(v.AppendJSON(nil))}
	}
	return v
}

// canonical returns a scalar as protojson has it.
func (d *decoder) canonical(f *field, v Value) Value {
	switch {
	case v.Kind == Bytes:
		return Value{String, base64.StdEncoding.EncodeToString(mem.Bytes(v.Text))}
	case !v.Kind.isNumber():
		return v
	case !v.isFinite() && f.ContainingMessage().FullName() == openValueName: // it would come back as a string
		d.lose(notFinite)
		return Value{}
	case !v.isFinite() || strings.HasSuffix(f.Kind().String(), "64"):
		return Value{String, v.Text}
	}
	return Value{Number, v.Text}
}

func (d *decoder) jsonText(text []byte) {
	if len(text) == 0 {
		d.out.Scalar(Value{})
	} else if v, err := d.json.parseJSON(text); err != nil || !utf8.Valid(text) {
		d.lost("text that is not JSON, in a field that is marked as JSON")
	} else {
		v.Emit(d.out)
	}
}

// bits returns a number as the wire holds it, and reports a loss if its type is too narrow.
func (d *decoder) bits(f *field, part []byte) uint64 {
	bits, _ := f.consumeNumber(part)
	if !protocheck.Fits(f.Kind(), bits) || bits != 0 && f.isNullValue() {
		d.lose("a number that does not fit %s", f.typeName())
	}
	return bits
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

// number cuts bits to the type of f, as parsers do.
func (d *decoder) number(f *field, bits uint64) Value {
	var n int64
	switch f.Kind() {
	case protoreflect.BoolKind:
		return boolean(bits != 0)
	case protoreflect.FloatKind:
		return floatIn(&d.space, float64(math.Float32frombits(uint32(bits))), 32)
	case protoreflect.DoubleKind:
		return floatIn(&d.space, math.Float64frombits(bits), 64)
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return Value{Kind: Number, Text: mem.String(strconv.AppendUint(d.space[:0], bits, 10))}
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
	return Value{Kind: Number, Text: mem.String(strconv.AppendInt(d.space[:0], n, 10))}
}
