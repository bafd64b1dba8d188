package tree

import (
	"cmp"
	"fmt"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/internal/engine/protokind"
)

const (
	anyName            = "google.protobuf.Any"
	anyURLField        = 1
	anyValueField      = 2
	largestTimeMessage = 32 // bytes; two varints with their tags take fewer
)

// declare names n by the schema. It returns the declaration, if f can be read by it.
func (p *Parser) declare(n *Node, f field, parent protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	if parent == nil {
		return nil
	}
	d := parent.Fields().ByNumber(f.number)
	if d != nil {
		n.Name = string(d.Name())
	} else if extension, err := p.Schema.Types.FindExtensionByNumber(parent.FullName(), f.number); err == nil {
		d = extension.TypeDescriptor()
		n.Name = "(" + string(d.FullName()) + ")"
	} else {
		if n.Marks |= Unknown; parent.ReservedRanges().Has(f.number) {
			n.Note = "the number is reserved"
		}
		return nil
	}
	want := protokind.WireType(d.Kind())
	packed := d.IsList() && f.wire == protowire.BytesType && want != protowire.StartGroupType
	if f.wire != want && !packed {
		n.Marks |= Mistyped
		n.Note = fmt.Sprintf("declared %s, whose wire type is %s", p.typeName(d), wireNames[want])
		return nil
	}
	n.Type, n.Singular = p.typeName(d), d.Cardinality() != protoreflect.Repeated
	return d
}

func (p *Parser) typeName(d protoreflect.FieldDescriptor) string {
	name, ok := p.types[d]
	switch {
	case ok:
		return name
	case d.IsMap():
		name = fmt.Sprintf("map<%s, %s>", p.typeName(d.MapKey()), p.typeName(d.MapValue()))
	case d.Message() != nil:
		name = string(d.Message().Name())
	case d.Enum() != nil:
		name = string(d.Enum().Name())
	default:
		name = d.Kind().String()
	}
	if d.IsList() {
		name = "[]" + name
	}
	if p.types == nil {
		p.types = map[protoreflect.FieldDescriptor]string{}
	}
	p.types[d] = name
	return name
}

// readDeclared gives n its value, and inner the type of its children.
func (p *Parser) readDeclared(n *Node, f field, start int, d protoreflect.FieldDescriptor, held protoreflect.MessageDescriptor, inner *scope) {
	switch {
	case f.wire != protowire.BytesType:
		readNumber(n, f, d)
	case d.Message() != nil:
		n.Branch, n.Value, inner.typ = true, Value{Kind: Message, Bytes: f.payload}, d.Message()
		p.readWellKnown(n, f.payload, inner)
	case f.number == anyValueField && held != nil:
		n.Branch, n.Value, inner.typ = true, Value{Kind: Message, Bytes: f.payload}, held
		n.Type = string(held.Name())
		p.readWellKnown(n, f.payload, inner)
	case f.number == anyValueField && d.ContainingMessage().FullName() == anyName:
		n.Type = ""
		p.guessPayload(n, f.payload, start, nil) // the values of an Any have no type in common
	case d.Kind() == protoreflect.BytesKind:
		n.Value = Value{Kind: Bytes, Bytes: f.payload}
		if len(f.payload) >= 4 && p.isText(start, start+len(f.payload), false) {
			n.Also = append(n.Also, Value{Kind: String, Bytes: f.payload})
		}
	case d.Kind() == protoreflect.StringKind:
		if readString(n, f.payload) && mustBeUTF8(d) {
			p.report(start+validPrefix(f.payload), Damage{Cause: "the string is not UTF-8, so parsers refuse the message"})
		}
	default:
		n.Value = Value{Kind: Packed, Bytes: f.payload, item: d.Kind(), enum: d.Enum()}
		noteWideVarint(n, d.Kind(), f.payload)
		if whole := wholeNumbers(protokind.WireType(d.Kind()), f.payload); whole < len(f.payload) && n.Marks&Cut == 0 {
			n.Marks |= Invalid
			p.report(start+whole, Damage{Cause: fmt.Sprintf("the packed field has no whole %v here", d.Kind())})
		}
	}
}

func readNumber(n *Node, f field, d protoreflect.FieldDescriptor) {
	n.Value = number(d.Kind(), d.Enum(), f.bits)
	switch {
	case !protocheck.Fits(d.Kind(), f.bits):
		n.Note = fmt.Sprintf("the varint is %d, which this type does not hold", f.bits)
	case d.Enum() != nil && n.Value.Kind != Enum:
		n.Marks |= Unknown
		n.Note = "the enum has no such value"
	}
}

// noteWideVarint names the first number of a packed field that its type does not hold.
func noteWideVarint(n *Node, kind protoreflect.Kind, packed []byte) {
	for protokind.WireType(kind) == protowire.VarintType {
		bits, size := protowire.ConsumeVarint(packed)
		if size < 0 {
			return
		}
		if packed = packed[size:]; !protocheck.Fits(kind, bits) {
			n.Note = cmp.Or(n.Note, fmt.Sprintf("one varint is %d, which this type does not hold", bits))
			return
		}
	}
}

// readString makes n a string, and reports whether that is invalid.
func readString(n *Node, text []byte) (invalid bool) {
	n.Value = Value{Kind: String, Bytes: text}
	if utf8.Valid(text) || n.Marks&Cut != 0 && !utf8.FullRune(text[validPrefix(text):]) {
		return false
	}
	n.Marks |= Invalid
	n.Note = "not UTF-8"
	return true
}

// validPrefix returns how many bytes at the start of text are UTF-8.
func validPrefix(text []byte) (n int) {
	for {
		r, size := utf8.DecodeRune(text[n:])
		if r == utf8.RuneError && size <= 1 {
			return n
		}
		n += size
	}
}

// mustBeUTF8 asks as protobuf-go does, whose descriptors know the features of an edition.
func mustBeUTF8(d protoreflect.FieldDescriptor) bool {
	if d, ok := d.(interface{ EnforceUTF8() bool }); ok {
		return d.EnforceUTF8()
	}
	return d.Syntax() == protoreflect.Proto3
}

// wholeNumbers returns how many bytes at the start of b are numbers of a wire type.
func wholeNumbers(wire protowire.Type, b []byte) (size int) {
	for {
		_, n := consumeNumber(wire, b[size:])
		if n < 0 {
			return size
		}
		size += n
	}
}

// readWellKnown adds what the fields of a Timestamp, a Duration or an Any mean together.
func (p *Parser) readWellKnown(n *Node, payload []byte, inner *scope) {
	small := len(payload) <= largestTimeMessage && n.Marks&Cut == 0
	switch inner.typ.FullName() {
	case anyName:
		inner.held, n.Note = p.heldBy(payload)
	case "google.protobuf.Timestamp":
		if t := new(timestamppb.Timestamp); small && proto.Unmarshal(payload, t) == nil {
			setTime(n, timeValue(t.AsTime()), t.IsValid())
		}
	case "google.protobuf.Duration":
		if d := new(durationpb.Duration); small && proto.Unmarshal(payload, d) == nil {
			setTime(n, Value{Kind: Duration, Text: durationText(d)}, d.IsValid())
		}
	}
}

func setTime(n *Node, v Value, valid bool) {
	if valid {
		n.Value = v
	} else {
		n.Marks |= Invalid
		n.Note = "out of the type's range"
	}
}

func durationText(d *durationpb.Duration) string {
	if exact := d.AsDuration(); int64(exact/time.Second) == d.GetSeconds() && int32(exact%time.Second) == d.GetNanos() {
		return exact.String()
	}
	return fmt.Sprintf("%d.%09ds", d.GetSeconds(), max(d.GetNanos(), -d.GetNanos())) // past 292 years
}

// heldBy returns the type that an Any names, or a note on why it cannot.
func (p *Parser) heldBy(b []byte) (held protoreflect.MessageDescriptor, note string) {
	var url []byte
	for f, err := readField(b); err == nil; f, err = readField(b) {
		if f.number == anyURLField {
			url = f.payload
		}
		b = b[f.size:]
	}
	typ, err := p.Schema.Types.FindMessageByURL(string(url))
	switch {
	case err == nil:
		return typ.Descriptor(), ""
	case len(url) == 0:
		return nil, ""
	}
	return nil, "the schema lacks the type that it holds"
}
