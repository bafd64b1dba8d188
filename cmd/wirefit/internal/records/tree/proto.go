package tree

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A scope is a message or a group whose fields are being read.
type scope struct {
	end     int
	bounded bool                           // a length puts the end there, so more input would not move it
	group   protowire.Number               // whose end tag is awaited, or 0
	typ     protoreflect.MessageDescriptor // nil if unknown
	held    protoreflect.MessageDescriptor // by an Any
	history *fieldHistory
}

func (s scope) String() string {
	if s.bounded {
		return "the enclosing message"
	}
	return "the input"
}

// proto reads data, which starts at the offset base, as a Protobuf message. It is bounded
// if a length before it says where it ends.
func (p *Parser) proto(data []byte, base int64, bounded bool) {
	p.start(data, base)
	s := scope{end: len(data), bounded: bounded, typ: p.root, history: &p.history}
	if s.typ != nil && s.typ.FullName() == anyName {
		s.held, _ = p.heldBy(data)
	}
	p.fields(0, s)
}

// fields reads to the end of s, and returns the position after it and the size of a
// group's end tag. Damage takes the rest of the nearest message that has a length.
func (p *Parser) fields(pos int, s scope) (next, endTag int, ok bool) {
	for ok = true; ok && pos < s.end; {
		f, err := readField(p.data[pos:s.end])
		switch {
		case f.number == 0:
			p.report(pos, Damage{Cause: f.explain(err, s.String()), Cut: isCut(err) && !s.bounded})
		case f.wire != protowire.EndGroupType:
			pos, ok = p.field(pos, f, err, s)
			continue
		case f.number == s.group:
			return pos + f.size, f.size, true
		default:
			p.report(pos, Damage{Cause: fmt.Sprintf("the tag ends group %d, which is not open", f.number)})
		}
		p.unread(pos, s.end)
		return s.end, 0, false
	}
	if ok && s.group != 0 {
		p.report(pos, Damage{Cause: fmt.Sprintf("%v ends before group %d does", s, s.group), Cut: !s.bounded})
		ok = false
	}
	return pos, 0, ok
}

// field reads f, which readField found at pos along with err.
func (p *Parser) field(pos int, f field, err error, s scope) (next int, ok bool) {
	n := p.open(Field, pos)
	n.Number, n.Wire, n.Tag, n.Head = int(f.number), wireNames[f.wire], f.tag, f.head
	if f.overlong {
		n.Marks |= Overlong
	}
	if isCut(err) {
		n.Marks |= Cut
	}
	if errors.Is(err, errCutPayload) {
		n.Note = "claims " + records.ByteCount(f.bits)
	}
	start := pos + f.tag + f.head
	inner := scope{end: pos + f.size, bounded: err == nil || s.bounded, history: p.historyOf(s.history, f.number)}
	switch declared := p.declare(n, f, s.typ); {
	case err != nil && !errors.Is(err, errCutPayload):
		n.Value = Value{Kind: Bytes, Bytes: f.payload}
	case f.wire == protowire.StartGroupType:
		n.Branch, inner.end, inner.bounded, inner.group = true, s.end, s.bounded, f.number
		if declared != nil {
			inner.typ = declared.Message()
		}
	case declared != nil:
		p.readDeclared(n, f, start, declared, s.held, &inner)
	case f.wire == protowire.BytesType:
		p.guessPayload(n, f.payload, start, inner.history)
	default:
		guessNumber(n, f)
	}

	cuts := p.cuts
	next, ok = p.contents(n, start, inner)
	if err != nil && p.cuts == cuts { // else a field within has told where the input ends
		p.report(pos, Damage{Cause: f.explain(err, s.String()), Cut: isCut(err) && !s.bounded})
	}
	p.close(n, next)
	return next, err == nil && (ok || inner.group == 0)
}

// contents enters n and reads its children, if it has any.
func (p *Parser) contents(n *Node, start int, inner scope) (next int, ok bool) {
	p.Visitor.Enter(n)
	switch {
	case !n.Branch:
		return inner.end, true
	case p.tooDeep():
		p.report(start, depthLimit)
		p.unread(start, inner.end)
		return inner.end, false
	}
	next, endTag, ok := p.fields(start, inner)
	n.Tag += endTag
	return next, ok
}
