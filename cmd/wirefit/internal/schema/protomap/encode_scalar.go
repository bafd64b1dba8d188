package protomap

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

const (
	notFinite  = "JSON has no NaN or infinity"
	notUnicode = "a string that is not valid Unicode"
	customJSON = "these bytes have the JSON of a Go type, which only convert --type can read and write"
)

// scalar writes a value that is not a message, without a tag.
func (e *encoder) scalar(f *field, v Value) bool {
	switch {
	case f.marks.Has(marks.JSON):
		if !v.isFinite() {
			e.lose(notFinite)
		}
		if len(v.Text) >= longOutput {
			e.out = slices.Grow(e.out, v.jsonSize()+PieceBytes) // the rest is for lengths, and the fields after it
		}
		from := len(e.out) + 1
		e.out = v.AppendJSON(append(e.out, 0))
		e.putLength(from)
		return true
	case f.marks.Has(marks.Quoted):
		if v.Kind != String {
			return e.lose("%v, where the schema has %s within a string", v.Kind, f.typeName())
		}
		v = unquoted(v)
	}
	if !f.isNumeric() {
		text, ok := e.text(f, v)
		if ok {
			e.out = protowire.AppendString(e.out, text)
		}
		return ok
	}
	bits, ok := e.bits(f, v)
	switch {
	case !ok:
	case f.wireType() == protowire.Fixed32Type:
		e.out = protowire.AppendFixed32(e.out, uint32(bits))
	case f.wireType() == protowire.Fixed64Type:
		e.out = protowire.AppendFixed64(e.out, bits)
	default:
		e.out = protowire.AppendVarint(e.out, bits)
	}
	return ok
}

// unquoted returns the scalar that a string spells, or else the string.
func unquoted(v Value) Value {
	if isNonFinite(v.Text) {
		return Value{Kind: Float64, Text: v.Text}
	}
	inner, err := ParseJSON(mem.Bytes(v.Text))
	if err != nil || inner.Kind == Null || inner.Kind >= Array || strings.TrimSpace(v.Text) != v.Text {
		return v
	}
	return inner
}

func (e *encoder) mismatch(f *field, v Value) bool {
	return e.lose("%v, where the schema has %s", v.Kind, f.typeName())
}

// text returns the content of a string or bytes field.
func (e *encoder) text(f *field, v Value) (string, bool) {
	switch {
	case f.Kind() == protoreflect.StringKind && (v.Kind == String || v.Kind == Time):
		if !utf8.ValidString(v.Text) {
			e.lose(notUnicode)
			return strings.ToValidUTF8(v.Text, "\uFFFD"), true
		}
		return v.Text, true
	case f.Kind() == protoreflect.BytesKind && v.Kind == Bytes:
		return v.Text, true
	case f.marks.Has(marks.Custom):
		return "", e.lose(customJSON)
	case f.Kind() == protoreflect.BytesKind && v.Kind == String:
		return e.bytes(f, v.Text)
	}
	return "", e.mismatch(f, v)
}

// bits returns a bool, an enum or a number as the wire holds it.
func (e *encoder) bits(f *field, v Value) (uint64, bool) {
	kind := f.Kind()
	switch {
	case kind == protoreflect.BoolKind:
		return protowire.EncodeBool(v.Text == "true"), v.Kind == Bool || e.mismatch(f, v)
	case kind == protoreflect.EnumKind:
		return e.enum(f, v)
	case v.Kind == String && !f.exact && unquoted(v).Kind.isNumber():
		v = unquoted(v)
	case !v.Kind.isNumber():
		return 0, e.mismatch(f, v)
	}
	if !isFloat(kind) {
		bits, ok := parseInteger(v.Text, kind)
		if ok && f.exact && bits == 0 && v.Text[0] == '-' {
			e.lose("-0 would come back as 0")
		}
		return bits, ok || e.lose("a number that does not fit %v", kind)
	}
	x, same := parseFloat(v.Text, kind)
	switch {
	case !same && math.IsInf(x, 0):
		return 0, e.lose("a number that does not fit %v", kind)
	case !same:
		e.loseAs(loss.Precision, "a number with more digits than %v holds", kind)
	}
	if kind == protoreflect.FloatKind {
		return uint64(math.Float32bits(float32(x))), true
	}
	return math.Float64bits(x), true
}

func (e *encoder) enum(f *field, v Value) (uint64, bool) {
	values := f.Enum().Values()
	switch {
	case v.Kind == Null && f.isNullValue():
		return 0, true
	case v.Kind == String && !f.marks.Has(marks.Number):
		value := values.ByName(protoreflect.Name(v.Text))
		if value == nil {
			return 0, e.lose("a name that the enum %s lacks", f.typeName())
		}
		return uint64(value.Number()), true
	case !v.Kind.isNumber():
		return 0, e.mismatch(f, v)
	}
	bits, ok := parseInteger(v.Text, protoreflect.Int32Kind)
	switch named := values.ByNumber(protoreflect.EnumNumber(bits)) != nil; {
	case !ok, !named && f.Enum().IsClosed():
		return 0, e.lose("a number that the enum %s lacks", f.typeName())
	case named && f.exact && !f.marks.Has(marks.Number):
		e.loseAs(loss.Spelling, "an enum's number would come back as its name")
	}
	return bits, true
}

func isFloat(kind protoreflect.Kind) bool {
	return kind == protoreflect.FloatKind || kind == protoreflect.DoubleKind
}

// parseFloat returns the nearest float, and whether its shortest spelling is the
// same number as text.
func parseFloat(text string, kind protoreflect.Kind) (x float64, same bool) {
	size := 64
	if kind == protoreflect.FloatKind {
		size = 32
	}
	x, err := strconv.ParseFloat(text, size)
	var space numtext.Space
	return x, err == nil && jsonwalk.SameNumber(mem.Bytes(text), mem.Bytes(floatIn(&space, x, size).Text))
}

// parseInteger returns the bits that the wire holds for a number of an integer kind.
func parseInteger(text string, kind protoreflect.Kind) (bits uint64, ok bool) {
	if text, ok = jsonwalk.Integer(text); !ok {
		return 0, false
	}
	size := 64
	if strings.HasSuffix(kind.String(), "32") || kind == protoreflect.EnumKind {
		size = 32
	}
	switch kind {
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind:
		bits, err := strconv.ParseUint(text, 10, size)
		return bits, err == nil
	}
	n, err := strconv.ParseInt(text, 10, size)
	if kind == protoreflect.Sint32Kind || kind == protoreflect.Sint64Kind {
		return protowire.EncodeZigZag(n), err == nil
	}
	return uint64(n), err == nil
}
