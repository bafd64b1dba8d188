package protoinput

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A Guess is how bytes that are known to be binary hold their messages.
type Guess int

// The guesses.
const (
	Undecided Guess = iota // until more has come
	OneMessage
	Stream // each message follows its length as a varint
	Either // both readings fit equally well
)

// GuessFraming judges the start of an input, which must not be empty, and decides as
// early as it can. Final says that head is all of it, or longer than any message; the
// answer is then never Undecided.
func (s *Schema) GuessFraming(head []byte, final bool) (Guess, error) {
	d := &detector{Schema: s}
	if final {
		return d.settle(head)
	}
	whole, messages := wholeMessages(head)
	malformed, strange := s.fieldsSoFar(head)
	if size, n := binary.Uvarint(head); malformed && (n < 0 || size > records.MaxMessageBytes) {
		return d.settle(head)
	}
	if len(whole) == 0 {
		return Undecided, nil
	}
	stream := d.asStream(whole)
	switch fits := stream.flaw == nil; {
	case malformed && (fits || messages == 0), fits && (strange && stream.share >= 0.9 || messages == judged && stream.share >= 0.5):
		return Stream, nil
	case malformed && messages == judged:
		return d.settle(whole)
	}
	return Undecided, nil
}

func (d *detector) settle(head []byte) (Guess, error) {
	single, stream := d.asSingle(head), d.asStream(head)
	whole, messages := wholeMessages(head)
	switch {
	case messages == 0 && len(whole) == len(head): // only empty messages
		return Stream, nil
	case single.flaw == nil && stream.flaw == nil && stream.share == single.share:
		return Either, nil
	case single.flaw == nil && (stream.share <= single.share || stream.flaw != nil && stream.share < 0.5):
		return OneMessage, nil
	case stream.flaw == nil || stream.share >= 0.5: // if it is damaged, its reader says where
		return Stream, nil
	}
	// A stream that is cut off early has little to show but its first messages.
	if messages > 0 && d.asStream(whole).flaw == nil {
		return Stream, nil
	}
	return Undecided, fmt.Errorf("this does not fit %s as one message (%w) or as a stream with a varint length before each (%w)",
		d.Message.FullName(), single.flaw, stream.flaw)
}

// wholeMessages returns the start of head that reads as whole delimited messages,
// and how many of them are not empty, up to the number that is judged.
func wholeMessages(head []byte) (whole []byte, filled int) {
	end := 0
	for filled < judged {
		wire, size := protowire.ConsumeBytes(head[end:])
		if size < 0 {
			break
		}
		end, filled = end+size, filled+min(len(wire), 1)
	}
	return head[:end], filled
}

// fieldsSoFar reads head as the start of one message, and reports whether it cannot
// be that, and whether it has a field that the schema lacks.
func (s *Schema) fieldsSoFar(head []byte) (malformed, strange bool) {
	for {
		number, kind, size := protowire.ConsumeTag(head)
		if size >= 0 {
			head = head[size:]
			size = protowire.ConsumeFieldValue(number, kind, head)
			strange = strange || !s.hasField(number, kind)
		}
		if size < 0 {
			return !errors.Is(protowire.ParseError(size), io.ErrUnexpectedEOF), strange
		}
		head = head[size:]
	}
}

// hasField asks protobuf-go whether the shortest field of that number and type is known.
func (s *Schema) hasField(number protowire.Number, kind protowire.Type) bool {
	field := protowire.AppendTag(nil, number, kind)
	switch kind {
	case protowire.StartGroupType:
		field = protowire.AppendTag(field, number, protowire.EndGroupType)
	case protowire.Fixed32Type:
		field = protowire.AppendFixed32(field, 0)
	case protowire.Fixed64Type:
		field = protowire.AppendFixed64(field, 0)
	default:
		field = append(field, 0)
	}
	m := dynamicpb.NewMessage(s.Message)
	return Unmarshal(proto.UnmarshalOptions{Resolver: s.Types, AllowPartial: true}, field, m) == nil && len(m.GetUnknown()) == 0
}
