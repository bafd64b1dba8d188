package records

import (
	"math/bits"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// oddities is a set of things that valid Protobuf may have, but that are far more common in
// bytes that are split at the wrong place. Each kind has a bit for each field number modulo 15.
type oddities uint64

const (
	oddUnknown oddities = 1 << (15 * iota) // the schema lacks the field
	oddOrder                               // it comes after a higher number
	oddContent                             // its string has control codes, or its message an oddity
	oddLines                               // its string has tabs or line breaks
	oddEmpty                               // the message has no field
)

func (o oddities) of(number protowire.Number) oddities { return o << (number % 15) }
func (o oddities) count() int                          { return bits.OnesCount64(uint64(o)) }

// A verdict is how well a field fits its message.
type verdict struct {
	odd    oddities
	broken bool // no encoder writes it
}

// judgeDeclaration judges a tag, and returns the field that it names. The type may be nil.
func judgeDeclaration(typ protoreflect.MessageDescriptor, number protowire.Number, wire protowire.Type) (protoreflect.FieldDescriptor, verdict) {
	if typ == nil {
		if wire == protowire.StartGroupType {
			return nil, verdict{odd: oddUnknown.of(number)}
		}
		return nil, verdict{}
	}
	d := typ.Fields().ByNumber(number)
	if d == nil {
		return nil, verdict{odd: oddUnknown.of(number)}
	}
	packed := d.IsList() && wire == protowire.BytesType
	return d, verdict{broken: wire != protokind.WireType(d.Kind()) && !packed}
}

// judgeValue judges the contents of a well-formed field of typ, which may be nil.
func judgeValue(typ protoreflect.MessageDescriptor, field []byte, depth int) (v verdict) {
	const deepEnough = 2
	number, wire, n := protowire.ConsumeTag(field)
	if wire != protowire.BytesType || depth > deepEnough {
		return v
	}
	payload, _ := protowire.ConsumeBytes(field[n:])
	switch d, _ := judgeDeclaration(typ, number, wire); {
	case d == nil:
		if v.odd = judgeText(payload); v.odd != 0 && !judgeMessage(nil, payload, deepEnough).broken {
			v.odd = 0
		}
	case d.Kind() == protoreflect.StringKind:
		v.odd = judgeText(payload)
	case d.Message() != nil:
		if v = judgeMessage(d.Message(), payload, depth); v.odd != 0 {
			v.odd = oddContent
		}
	}
	v.odd = v.odd.of(number)
	return v
}

func judgeMessage(typ protoreflect.MessageDescriptor, b []byte, depth int) (all verdict) {
	for len(b) > 0 && !all.broken {
		number, wire, size := protowire.ConsumeField(b)
		if size < 0 {
			return verdict{broken: true}
		}
		_, tag := judgeDeclaration(typ, number, wire)
		value := judgeValue(typ, b[:size], depth+1)
		all, b = verdict{all.odd | tag.odd | value.odd, tag.broken || value.broken}, b[size:]
	}
	return all
}

// judgeText returns the kind of oddity that a string has, if any. A field 1 that swallows the
// end of a message has a newline in it, and often a tag or a length.
func judgeText(b []byte) (odd oddities) {
	for _, c := range b {
		if c == '\n' || c == '\r' || c == '\t' {
			odd = oddLines
		} else if c < ' ' {
			return oddContent
		}
	}
	if !utf8.Valid(b) {
		return oddContent
	}
	return odd
}
