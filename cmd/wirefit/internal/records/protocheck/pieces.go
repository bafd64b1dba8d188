package protoinput

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// pieceBytes is the most that protobuf-go gets of a message that is only judged. Its
// dynamic messages take up to some hundred times their size on the wire.
const pieceBytes = 32 << 10

// Check returns the error that protobuf-go finds in a message, which may lack required fields.
func (s *Schema) Check(wire []byte) error {
	return s.inPieces(proto.UnmarshalOptions{AllowPartial: true}, wire, func(*dynamicpb.Message, bool) {})
}

// inPieces parses a message a few fields at a time, and calls visit with each piece. A
// large field that holds a message is parsed as that message, and its pieces are not
// top ones. Required fields count only in a message that is one piece.
func (s *Schema) inPieces(o proto.UnmarshalOptions, wire []byte, visit func(piece *dynamicpb.Message, top bool)) error {
	o.Resolver, o.AllowPartial = s.Types, o.AllowPartial || len(wire) > pieceBytes
	if o.RecursionLimit == 0 {
		o.RecursionLimit = protowire.DefaultRecursionLimit
	}
	return pieceParser{options: o, types: s.Types, desc: s.Message, top: true, visit: visit}.message(wire)
}

// A pieceParser is at one message.
type pieceParser struct {
	options proto.UnmarshalOptions
	types   *dynamicpb.Types
	desc    protoreflect.MessageDescriptor
	top     bool
	visit   func(*dynamicpb.Message, bool)
}

func (p pieceParser) message(wire []byte) error {
	for len(wire) > pieceBytes {
		end := 0
		for {
			_, _, size := protowire.ConsumeField(wire[end:])
			if size < 0 && end == 0 {
				return p.parse(wire) // it stops at once, and has the words for it
			}
			if size < 0 || end > 0 && end+size > pieceBytes {
				break
			}
			end += size
		}
		parse := p.parse
		if end > pieceBytes {
			parse = p.largeField
		}
		if err := parse(wire[:end]); err != nil {
			return err
		}
		wire = wire[end:]
	}
	return p.parse(wire)
}

func (p pieceParser) parse(piece []byte) error {
	m := dynamicpb.NewMessage(p.desc)
	err := Unmarshal(p.options, piece, m)
	if err == nil {
		p.visit(m, p.top)
	}
	return err
}

// largeField parses one field, which is well-formed on the outside.
func (p pieceParser) largeField(field []byte) error {
	number, kind, tag := protowire.ConsumeTag(field)
	desc := p.desc.Fields().ByNumber(number)
	if extension, err := p.types.FindExtensionByNumber(p.desc.FullName(), number); err == nil {
		desc = extension.TypeDescriptor()
	}
	var content []byte
	isGroup := kind == protowire.StartGroupType
	if isGroup {
		content, _ = protowire.ConsumeGroup(number, field[tag:])
	} else {
		content, _ = protowire.ConsumeBytes(field[tag:])
	}
	switch {
	case desc == nil || isGroup != (desc.Kind() == protoreflect.GroupKind):
	case desc.Message() != nil:
		if p.options.RecursionLimit--; p.options.RecursionLimit == 0 {
			return errors.New("exceeded maximum recursion depth")
		}
		p.desc, p.top = desc.Message(), false
		return p.message(content)
	case desc.IsList() && desc.Kind() != protoreflect.StringKind && desc.Kind() != protoreflect.BytesKind:
		return p.packed(field[:tag:tag], WireType(desc.Kind()), content)
	}
	return p.parse(field)
}

// packed parses a long list of numbers as several.
func (p pieceParser) packed(tag []byte, kind protowire.Type, numbers []byte) error {
	for len(numbers) > 0 {
		end := min(len(numbers), pieceBytes) // a multiple of the fixed sizes
		for kind == protowire.VarintType && end < len(numbers) && numbers[end-1] >= 0x80 {
			end++
		}
		if err := p.parse(protowire.AppendBytes(tag, numbers[:end])); err != nil {
			return err
		}
		numbers = numbers[end:]
	}
	return nil
}
