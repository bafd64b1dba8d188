package protojson

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Resolver finds the type of an extension, and that of the message in a
// google.protobuf.Any. Where one is nil, [protoregistry.GlobalTypes] is used.
type Resolver = interface {
	protoregistry.ExtensionTypeResolver
	protoregistry.MessageTypeResolver
}

// Marshal returns the JSON of m, without white space. A nil message is {}.
func Marshal(m proto.Message) ([]byte, error) { return MarshalOptions{}.Marshal(m) }

// Append appends the JSON of m to dst. It needs no memory for the result if dst has room.
// On an error it returns dst as it was.
func Append(dst []byte, m proto.Message) ([]byte, error) { return standard.Append(dst, m) }

// Format returns the JSON of m on several lines, for people to read. It ignores errors.
func Format(m proto.Message) string { return MarshalOptions{Multiline: true}.Format(m) }

// MarshalOptions say how messages are written.
type MarshalOptions struct {
	_ struct{} // so that a literal must name its fields

	// Multiline puts each member on a line of its own, indented by Indent or else by two spaces.
	Multiline bool

	// Indent is what a line starts with for each level. It may hold only spaces and tabs.
	// If it is not empty, it implies Multiline.
	Indent string

	// AllowPartial lets required fields be missing.
	AllowPartial bool

	// UseProtoNames writes keys as the schema has them, such as user_id for userId.
	UseProtoNames bool

	// UseEnumNumbers writes the number of an enum value in place of its name.
	UseEnumNumbers bool

	// EmitUnpopulated also writes the fields that are not set: as null if they have presence,
	// and otherwise as false, 0, "", [] or {}. It still leaves out extensions, members of
	// oneofs and the optional fields of proto3.
	EmitUnpopulated bool

	// EmitDefaultValues is EmitUnpopulated without the nulls. If both are set, that one counts.
	EmitDefaultValues bool

	// Resolver finds the types of extensions and of the messages in an Any.
	Resolver Resolver
}

// Format is like the function [Format], with these options. A nil message is "<nil>".
func (o MarshalOptions) Format(m proto.Message) string {
	if m == nil || !m.ProtoReflect().IsValid() {
		return "<nil>"
	}
	o.AllowPartial = true
	text, _ := o.Marshal(m)
	return mem.String(text)
}

// Marshal is like the function [Marshal], with these options. If the only fault is a
// missing required field, it returns the text as well as the error.
func (o MarshalOptions) Marshal(m proto.Message) ([]byte, error) { return o.marshal(nil, m) }

// MarshalAppend appends to b what Marshal returns. If that is nil, so is its own result.
func (o MarshalOptions) MarshalAppend(b []byte, m proto.Message) ([]byte, error) {
	return o.marshal(b, m)
}

func (o *MarshalOptions) indent() string {
	if o.Multiline {
		return cmp.Or(o.Indent, "  ")
	}
	return o.Indent
}

func validIndent(indent string) bool { return strings.Trim(indent, " \t") == "" }

// Unmarshal resets m and decodes data into it. The result does not point into data. After an
// error it may be partly filled.
func Unmarshal(data []byte, m proto.Message) error { return standard.config.unmarshal(nil, data, m) }

// UnmarshalIn is like [Unmarshal], and takes the memory for the result from a, so that the
// result is valid only until a is reset. A nil arena means the heap. See package [arena].
func UnmarshalIn(a *arena.Arena, data []byte, m proto.Message) error {
	return standard.config.unmarshal((*mem.Arena)(a), data, m)
}

// UnmarshalOptions say how messages are read.
type UnmarshalOptions struct {
	_ struct{} // so that a literal must name its fields

	// AllowPartial lets required fields be missing.
	AllowPartial bool

	// DiscardUnknown ignores unknown keys and unknown names of enum values, which are otherwise errors.
	DiscardUnknown bool

	// Resolver finds the types of extensions and of the messages in an Any.
	Resolver Resolver

	// RecursionLimit limits the nesting of messages. Zero means 10,000.
	RecursionLimit int
}

// Unmarshal is like the function [Unmarshal], with these options.
func (o UnmarshalOptions) Unmarshal(data []byte, m proto.Message) error {
	return o.UnmarshalIn(nil, data, m)
}

// UnmarshalIn is like the function [UnmarshalIn], with these options.
func (o UnmarshalOptions) UnmarshalIn(a *arena.Arena, data []byte, m proto.Message) error {
	config := Config{
		MaxDepth: cmp.Or(o.RecursionLimit, fault.MaxDepth), AllowPartial: o.AllowPartial, DiscardUnknown: o.DiscardUnknown, Resolver: o.Resolver,
	}
	return config.unmarshal((*mem.Arena)(a), data, m)
}
