package protocheck

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// pieceBytes is the most that protobuf-go gets of a message that is only checked. Its
// dynamic messages take up to some hundred times their size on the wire.
const pieceBytes = 32 << 10

// Check returns the error that protobuf-go finds in a message, which may lack required fields.
func (t Type) Check(wire []byte) error {
	return t.inPieces(wire, func(*dynamicpb.Message) {})
}

// inPieces parses a message a few fields at a time, and calls visit with each piece. A
// large field that holds a message is parsed as that message.
func (t Type) inPieces(wire []byte, visit func(piece *dynamicpb.Message)) error {
	o := proto.UnmarshalOptions{Resolver: t.Types, AllowPartial: true, RecursionLimit: protowire.DefaultRecursionLimit}
	return pieceParser{options: o, types: t.Types, desc: t.Message, visit: visit}.message(wire)
}

// A pieceParser parses one message.
type pieceParser struct {
	options proto.UnmarshalOptions
	types   *dynamicpb.Types
	desc    protoreflect.MessageDescriptor
	visit   func(*dynamicpb.Message)
}

func (p pieceParser) message(wire []byte) error {
	for len(wire) > pieceBytes {
		end := 0
		for {
			_, _, size := protowire.ConsumeField(wire[end:])
			if size < 0 && end == 0 {
				return p.parse(wire) // it stops at once, and describes the error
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
		p.visit(m)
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
		p.desc = desc.Message()
		return p.message(content)
	case desc.IsList() && desc.Kind() != protoreflect.StringKind && desc.Kind() != protoreflect.BytesKind:
		return p.packed(field[:tag:tag], protokind.WireType(desc.Kind()), content)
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
