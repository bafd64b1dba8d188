package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

// Walk shows v a [tree.Record] for each frame. Where damage hides the start of the next one,
// it ends with a [tree.Unread] for the bytes in memory, or, with drain, with as many as the
// rest of the input takes. It stops early only if ctx ends.
func (s *Source) Walk(ctx context.Context, v tree.Visitor, drain bool) view.Summary {
	w := &walk{Source: s, visitor: v}
	s.parser.Visitor, s.parser.OnDamage = v, func(d tree.Damage) { w.report(d, w.frame.Decoded) }
	tooLarge := false
	for ctx.Err() == nil {
		f, damage := s.frames.Salvage()
		if f == nil {
			break
		}
		w.frame, tooLarge = f, f.Raw == nil && damage.Limit
		w.show(damage)
	}
	for more := !tooLarge; more && ctx.Err() == nil; more = drain && s.frames.Wait() {
		w.unread()
	}
	if err := s.Err(); err != nil {
		data, offset := s.frames.Buffered()
		w.report(tree.Damage{Offset: offset + int64(len(data)), Cause: "no more can be read: " + err.Error()}, false)
	}
	w.Size = s.frames.Offset()
	return w.Summary
}

type walk struct {
	*Source
	view.Summary
	visitor tree.Visitor
	frame   *records.Frame // the latest
	cuts    int            // how many places of damage were a missing end
}

// show hands the frame to the visitor. It reports damage to the frame unless the parser
// finds the same in the message, where it can say more exactly what is wrong.
func (w *walk) show(damage *records.FrameError) {
	f, cuts, damaged := w.frame, w.cuts, w.Damaged
	if damage != nil && damage.Skippable {
		w.reportFrame(damage)
	}
	if f.Raw != nil {
		if !f.Blank {
			w.Records++
		}
		n := w.recordNode(f)
		w.visitor.Enter(n)
		if n.Branch {
			w.parser.Parse(w.Format, f)
		}
		w.visitor.Leave(n)
	}
	if damage != nil && !damage.Skippable && (f.Raw == nil || f.Compressed || w.Damaged == damaged || f.Framed && damage.Cut && w.cuts == cuts) {
		w.reportFrame(damage)
	}
}

func (w *walk) recordNode(f *records.Frame) *tree.Node {
	n := &tree.Node{
		Role: tree.Record, Number: f.Number, Offset: f.Offset, Head: f.Overhead, Size: len(f.Raw), Confluent: f.Confluent,
		Branch: f.HasMessage(), Value: tree.Value{Kind: tree.Message, Bytes: f.Message},
	}
	if w.parser.Schema != nil && f.Confluent != nil && w.Format == records.Proto {
		if typ, err := w.parser.Schema.At(f.Confluent.Indexes); err == nil { // the parser reports the error
			n.Type = string(typ.FullName())
		}
	}
	if f.Cut && f.Framed && !f.Decoded || f.Cut && f.Compressed {
		n.Marks, n.Note = tree.Cut, "claims "+records.ByteCount(f.Length)
	}
	if f.Compressed {
		n.Marks |= tree.Compressed
	}
	if f.Compression != "" {
		n.Note = fmt.Sprintf("%s, %s in the frame; offsets count from its decompressed start", f.Compression, records.ByteCount(n.Size-n.Head))
	}
	switch {
	case f.Blank:
		n.Marks, n.Value.Kind = tree.Blank, tree.Bytes
	case f.Unreadable:
		n.Value.Kind = tree.Bytes
	case f.Trailers:
		n.Marks, n.Value.Kind = n.Marks|tree.Trailers, tree.String
	}
	return n
}

func (w *walk) reportFrame(e *records.FrameError) {
	w.report(tree.Damage{Offset: e.Offset, Cause: e.Cause, Cut: e.Cut, Limit: e.Limit}, false)
}

// report records damage, whose offset counts in the input or in the decoded message.
func (w *walk) report(d tree.Damage, decompressed bool) {
	if d.Cut {
		w.cuts++
	}
	if w.Damaged++; len(w.Damage) == view.MaxDamage {
		return
	}
	placed := view.Damage{Damage: d, Decompressed: decompressed}
	if w.frame != nil {
		placed.Record = w.frame.Number
	}
	data, offset := w.frames.Buffered()
	if decompressed {
		data, offset = w.frame.Message, w.frame.MessageOffset
		placed.FromText = !w.frame.Compressed
	}
	placed.Around, placed.AroundOffset = around(data, offset, d.Offset)
	w.Damage = append(w.Damage, placed)
}

// unread shows the bytes in memory that belong to no frame.
func (w *walk) unread() {
	offset := w.frames.Offset()
	if rest := w.frames.Rest(); len(rest) > 0 {
		n := &tree.Node{Role: tree.Unread, Offset: offset, Size: len(rest), Value: tree.Value{Kind: tree.Bytes, Bytes: rest}}
		w.visitor.Enter(n)
		w.visitor.Leave(n)
	}
}

// around returns the row of a hex dump that holds offset, and one to each side, as far as
// data, which begins at start, has them.
func around(data []byte, start, offset int64) (rows []byte, from int64) {
	const rowSize = 16
	row := offset - offset%rowSize
	end := start + int64(len(data))
	from = min(max(start, row-rowSize), end)
	return slices.Clone(data[from-start : max(from, min(end, row+2*rowSize))-start]), from
}
