package tree

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// msgpack reads data, which starts at the offset base, as one MessagePack value. It is
// bounded if a length before it says where it ends.
func (p *Parser) msgpack(data []byte, base int64, bounded bool) {
	p.start(data, base)
	if len(data) == 0 {
		p.report(0, Damage{Cause: "the message is empty, which no MessagePack value is", Cut: !bounded})
		return
	}
	w := msgpackWalk{p, bounded}
	pos, ok := w.value(p.open(Root, 0), 0, expected{message: p.root})
	if ok && pos < len(data) {
		p.report(pos, Damage{Cause: "the value ends here, and its message has " + records.ByteCount(len(data)-pos) + " more"})
	}
	p.unread(pos, len(data))
}

// A msgpackWalk reads MessagePack, where nothing can be read past damage. Its methods return
// the position that they reached, and whether they met none.
type msgpackWalk struct {
	*Parser
	bounded bool
}

func (w msgpackWalk) ends(pos int, format string, args ...any) {
	whole := "the input"
	if w.bounded {
		whole = "the message"
	}
	w.report(pos, Damage{Cause: whole + " ends " + fmt.Sprintf(format, args...), Cut: !w.bounded})
}

// value completes and closes n, whose value starts at pos, before the end of the data.
func (w msgpackWalk) value(n *Node, pos int, want expected) (next int, ok bool) {
	rest := w.data[pos:]
	h, err := msgwalk.ReadHead(rest)
	n.Wire = h.Format()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		n.Marks |= Cut
		n.Value, next = Value{Kind: Bytes, Bytes: rest}, len(w.data)
		w.ends(pos, "after %d of the %d bytes that start this %s", len(rest), h.Size, n.Wire)
	case err != nil:
		n.Marks |= Invalid
		n.Value, next = Value{Kind: Bytes, Bytes: rest[:1]}, pos+1
		w.report(pos, Damage{Cause: err.Error()})
	case h.Kind == msgwalk.Array || h.Kind == msgwalk.Map:
		next, ok = w.container(n, h, pos, want)
		w.close(n, next)
		return next, ok
	default:
		payload := rest[h.Size:]
		if ok = h.PayloadSize() <= uint64(len(payload)); ok {
			payload = payload[:h.PayloadSize()]
		} else {
			n.Marks |= Cut
			w.ends(pos, "after %d of the %s that this %s claims", len(payload), records.ByteCount(h.N), n.Wire)
		}
		readScalar(n, h, payload)
		next = pos + int(h.Size) + len(payload)
	}
	w.Visitor.Enter(n)
	w.close(n, next)
	return next, ok
}

func readScalar(n *Node, h msgwalk.Head, payload []byte) {
	if n.Value = scalar(h, payload); n.Value.Kind != String && n.Value.Kind != Bytes {
		return
	}
	n.Head = int(h.Size)
	switch {
	case h.Kind == msgwalk.Str:
		readString(n, payload)
	case h.Kind == msgwalk.Ext && h.ExtType == msgwalk.TimestampType && n.Marks&Cut == 0:
		if t, err := msgwalk.Timestamp(payload); err != nil {
			n.Marks |= Invalid
			n.Note = err.Error()
		} else {
			n.Value = timeValue(t)
		}
	case h.Kind == msgwalk.Ext && n.Marks&Cut == 0:
		n.Also = meanings(h.ExtType, payload)
	case h.Kind == msgwalk.Bin && text.IsPlain(payload):
		n.Also = []Value{{Kind: String, Bytes: payload}}
	}
	if h.Kind == msgwalk.Ext {
		n.IsExt, n.ExtType = true, h.ExtType
	}
}

func scalar(h msgwalk.Head, payload []byte) Value {
	kind := [...]Kind{
		msgwalk.Nil: Nil, msgwalk.Bool: Bool, msgwalk.Uint: Uint, msgwalk.Int: Int, msgwalk.Float32: Float, msgwalk.Float64: Double,
		msgwalk.Str: String, msgwalk.Bin: Bytes, msgwalk.Ext: Bytes, msgwalk.Array: Array, msgwalk.Map: Map,
	}[h.Kind]
	return Value{Kind: kind, Bits: h.N, Bytes: payload}
}

func (w msgpackWalk) container(n *Node, h msgwalk.Head, start int, want expected) (pos int, ok bool) {
	n.Branch, n.Head, n.Value = true, int(h.Size), scalar(h, nil)
	w.Visitor.Enter(n)
	pos = start + n.Head
	if w.tooDeep() {
		w.report(start, depthLimit)
		return pos, false
	}
	ok = true
	for i := uint64(0); ok && i < h.N; i++ {
		switch {
		case pos == len(w.data):
			w.ends(pos, "after %d of the %v that the %s at offset %d claims", i, n.Value, n.Wire, w.base+int64(start))
			return pos, false
		case h.Kind == msgwalk.Map:
			pos, ok = w.entry(pos, want)
		default:
			element := w.open(Element, pos)
			element.Number = int(i)
			pos, ok = w.value(element, pos, want.element())
		}
	}
	return pos, ok
}

func (w msgpackWalk) entry(pos int, parent expected) (next int, ok bool) {
	h, payload, err := msgwalk.Read(w.data[pos:])
	next = pos + int(h.Size) + len(payload)
	if err == nil && h.Kind < msgwalk.Ext && next < len(w.data) {
		n := w.open(Entry, pos)
		n.Key, n.Tag = scalar(h, payload), next-pos
		if h.Kind == msgwalk.Str && !utf8.Valid(payload) {
			n.Marks, n.Note = Invalid, "the key is not UTF-8"
		} else if h.Kind == msgwalk.Bin && text.IsPlain(payload) { // as Python 2 and msgpack-numpy write names
			n.Key.Kind, n.Key.InBin = String, true
		}
		return w.value(n, next, w.lookUp(n, parent))
	}
	if next, ok = w.value(w.open(Key, pos), pos, expected{}); !ok {
		return next, false
	}
	if next == len(w.data) {
		w.ends(next, "after a key, where its value should start")
		return next, false
	}
	return w.value(w.open(KeyValue, next), next, expected{})
}
