package inspect

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
)

// A walk takes records from a window until none can be found.
type walk struct {
	Reading
	Summary
	in      *window
	parser  *tree.Parser
	visitor tree.Visitor

	record   tree.Node
	inflated []byte // the message being read, if it was compressed
	cuts     int
	refused  bool              // a message was too large
	onDamage func(tree.Damage) // may be nil
}

func (w *walk) run(wanted func() bool) {
	w.parser.Visitor, w.parser.OnDamage = w.visitor, w.report
	next := w.single
	switch {
	case w.Framing == GRPC:
		next = w.frame
	case w.Framing == Delimited:
		next = w.delimited
	case w.Format == MessagePack:
		next = w.backToBack
	}
	for more := true; more && wanted() && w.in.need(1); {
		w.Records++
		w.record = tree.Node{Role: tree.Record, Branch: true, Number: w.Records, Offset: w.in.offset()}
		more = next()
	}
}

func (w *walk) report(d tree.Damage) {
	if w.onDamage != nil {
		w.onDamage(d)
	}
	if d.Cut {
		w.cuts++
	}
	if w.Damaged++; len(w.Damage) == maxDamage {
		return
	}
	placed := Damage{Damage: d, Record: w.Records, Decompressed: w.inflated != nil}
	if placed.Decompressed {
		placed.Around, placed.AroundOffset = around(w.inflated, 0, d.Offset)
	} else {
		placed.Around, placed.AroundOffset = around(w.in.buf, w.in.start, d.Offset)
	}
	w.Damage = append(w.Damage, placed)
}

// lost reports damage at the start of a record, which leaves no way to the next.
func (w *walk) lost(cut bool, format string, args ...any) (more bool) {
	w.report(tree.Damage{Offset: w.record.Offset, Cause: fmt.Sprintf(format, args...), Cut: cut})
	w.Records--
	return false
}

func (w *walk) refuse() (more bool) {
	cause := fmt.Sprintf("the message is larger than the limit of %d MiB", records.MaxMessageBytes>>20)
	w.report(tree.Damage{Offset: w.record.Offset, Cause: cause, Limit: true})
	w.Records--
	w.refused = true
	return false
}

// unread accounts for the bytes at hand.
func (w *walk) unread() {
	if rest := w.in.rest(); len(rest) > 0 {
		n := &tree.Node{Role: tree.Unread, Offset: w.in.offset(), Size: len(rest), Value: tree.Value{Kind: tree.Bytes, Bytes: rest}}
		w.visitor.Enter(n)
		w.visitor.Leave(n)
		w.in.pos += len(rest)
	}
}

// show hands over the record, whose sizes are set, and moves past it. It has a length
// before it if closed.
func (w *walk) show(closed bool) {
	n := &w.record
	message, base := w.in.rest()[n.Head:n.Size], n.Offset+int64(n.Head)
	if w.inflated != nil {
		message, base = w.inflated, 0
	}
	if n.Branch {
		n.Value = tree.Value{Kind: tree.Message, Bytes: message}
	}
	w.visitor.Enter(n)
	switch {
	case !n.Branch:
	case w.Format == Proto:
		w.parser.Proto(message, base, closed)
	default:
		w.parser.MessagePack(message, base, closed)
	}
	w.visitor.Leave(n)
	w.in.pos += n.Size
	w.inflated = nil
}

func (w *walk) single() (more bool) {
	if w.in.need(records.MaxMessageBytes + 1) {
		return w.refuse()
	}
	w.record.Size = len(w.in.rest())
	w.show(false)
	return false
}

// backToBack finds the end of a MessagePack value, and waits for no byte beyond it.
func (w *walk) backToBack() (more bool) {
	size, broken := 0, false
	for due := uint64(1); due > 0 && !broken; due-- {
		h, err := msgwalk.ReadHead(w.in.rest()[size:])
		for errors.Is(err, io.ErrUnexpectedEOF) && w.in.need(len(w.in.rest())+1) {
			h, err = msgwalk.ReadHead(w.in.rest()[size:])
		}
		size = int(min(uint64(size)+max(1, uint64(h.Size))+h.PayloadSize(), records.MaxMessageBytes+1))
		switch {
		case !w.in.need(size):
			size, broken = len(w.in.rest()), true
		case size > records.MaxMessageBytes:
			return w.refuse()
		case err != nil:
			broken = true
		}
		due += h.Values()
	}
	w.record.Size = size
	w.show(false)
	return !broken
}

func (w *walk) delimited() (more bool) {
	length, n := binary.Uvarint(w.in.rest())
	for n == 0 && w.in.need(len(w.in.rest())+1) {
		length, n = binary.Uvarint(w.in.rest())
	}
	switch {
	case n == 0:
		return w.lost(true, "the input ends within the length of a message")
	case n < 0:
		return w.lost(false, "the length of the message runs past 64 bits")
	}
	return w.prefixed(n, length, nil)
}

// prefixed reads a record with head bytes before a message of the claimed length. If not nil,
// prepare sees the message first.
func (w *walk) prefixed(head int, length uint64, prepare func(message []byte)) (more bool) {
	n := &w.record
	n.Head, n.Size = head, head+int(min(length, records.MaxMessageBytes+1))
	whole := w.in.need(n.Size)
	if whole && length > records.MaxMessageBytes {
		return w.refuse()
	}
	if !whole {
		n.Size, n.Note = len(w.in.rest()), "claims "+tree.ByteCount(length)
		n.Marks |= tree.Cut
	}
	if prepare != nil {
		prepare(w.in.rest()[head:n.Size])
	}
	cuts := w.cuts
	w.show(whole)
	if !whole && (w.cuts == cuts || n.Marks&tree.Compressed != 0) {
		cause := fmt.Sprintf("the message claims %s, and the input ends after %d", tree.ByteCount(length), n.Size-head)
		w.report(tree.Damage{Offset: n.Offset, Cause: cause, Cut: true})
	}
	return whole
}
