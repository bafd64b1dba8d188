package protomap

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A span is where in a decoder's input one value lies, without its tag and length. For
// a list of numbers it may addRuns many packed values.
type span struct{ start, end uint32 }

func (d *decoder) bytes(s span) []byte { return d.wire[s.start:s.end] }

// A run is all that a message holds for one field.
type run struct {
	parts []span
	count int  // of the elements of a list
	seen  bool // though a later member of its oneof may have emptied it
}

// A frame holds the fields of one open message. Its memory is reused for the next at that depth.
type frame struct {
	runs []run    // by the index of the field
	set  []*field // in the order in which they first come
}

func (fr *frame) has(f *field) bool { return len(fr.runs[f.index].parts) > 0 }

// collectFields finds the fields of a message. Several parts merge as if they were one. The
// caller must call release.
func (d *decoder) collectFields(m *message, parts []span) *frame {
	if d.depth == len(d.frames) {
		d.frames = append(d.frames, new(frame))
	}
	fr := d.frames[d.depth]
	d.depth++
	fr.runs, fr.set = fr.runs[:0], fr.set[:0]
	fr.addRuns(m)
	for _, rest := range parts {
		for rest.start < rest.end && d.err == nil {
			n, kind, part, size := d.consumeField(rest)
			if size < 0 {
				d.fail(damage(n, size))
				break
			}
			rest.start += uint32(size)
			f := d.byNumber(m, n)
			if count, ok := d.accepts(m, f, n, kind, d.bytes(part)); ok {
				fr.addRuns(m) // for a new extension
				d.add(fr, m, f, part, count)
				d.reserve(&fr.runs[f.index], n, rest)
			}
		}
	}
	fr.set = slices.DeleteFunc(fr.set, func(f *field) bool { return !fr.has(f) })
	return fr
}

func (d *decoder) release() { d.depth-- }

// addRuns adds an empty run for each field that has none.
func (fr *frame) addRuns(m *message) {
	for i := len(fr.runs); i < len(m.fields); i++ {
		fr.runs = slices.Grow(fr.runs, 1)[:i+1]
		fr.runs[i] = run{parts: fr.runs[i].parts[:0]}
	}
}

func (d *decoder) add(fr *frame, m *message, f *field, part span, count int) {
	if f.oneof != nil {
		for _, other := range fr.set {
			if other != f && other.oneof == f.oneof {
				fr.runs[other.index].parts = fr.runs[other.index].parts[:0]
			}
		}
	}
	r := &fr.runs[f.index]
	if !r.seen {
		r.seen, fr.set = true, append(fr.set, f)
	}
	if !f.isRepeated() && f.message == nil {
		r.parts = r.parts[:0] // the last value wins
	}
	if f.counts(d.bytes(part)) || f.keepsKeyOrder() && m.form == asObject && !d.ProtoJSON {
		r.parts, r.count = append(r.parts, part), r.count+count
	}
}

// reserve grows a long run at once to what the rest of the message has for it, since
// growing step by step would hold two copies.
func (d *decoder) reserve(r *run, n protowire.Number, rest span) {
	if len(r.parts) < 1<<14 || len(r.parts) < cap(r.parts) {
		return
	}
	more := 1
	for rest.start < rest.end {
		found, _, _, size := d.consumeField(rest)
		if size < 0 {
			break
		}
		if rest.start += uint32(size); found == n {
			more++
		}
	}
	r.parts = slices.Grow(r.parts, more)
}

// counts reports whether a value on the wire makes the field set.
func (f *field) counts(part []byte) bool {
	if f.isRepeated() {
		return len(part) > 0 || !f.isNumeric()
	}
	return f.HasPresence() || !f.isZero(part)
}

// accepts reports whether a value on the wire belongs to f, which may be nil, and how many
// elements it is.
func (d *decoder) accepts(m *message, f *field, n protowire.Number, kind protowire.Type, part []byte) (count int, ok bool) {
	switch {
	case f == nil:
		return 0, d.loseAs(loss.Field, "%s has no field %d", m.desc.Name(), n)
	case kind == f.wireType():
		return 1, true
	case kind != protowire.BytesType || !f.IsList() || !f.isNumeric():
		return 0, d.lose("field %d is not written as %s, the type of %s.%s", n, f.typeName(), m.desc.Name(), f.Name())
	}
	for ; len(part) > 0; count++ {
		_, size := f.consumeNumber(part)
		if size < 0 {
			d.fail(damage(n, size))
			return 0, false
		}
		part = part[size:]
	}
	return count, true
}

// consumeField returns the value of the first field of s, and the size of the whole field,
// which is an error code of protowire if negative.
func (d *decoder) consumeField(s span) (n protowire.Number, kind protowire.Type, part span, size int) {
	wire := d.bytes(s)
	n, kind, tag := protowire.ConsumeTag(wire)
	if tag >= 0 && n > protowire.MaxValidNumber {
		_, _, tag = protowire.ConsumeTag([]byte{0}) // to get its error code
	}
	if tag < 0 {
		return 0, 0, span{}, tag
	}
	var value []byte
	start := tag
	switch wire = wire[tag:]; kind {
	case protowire.BytesType:
		value, size = protowire.ConsumeBytes(wire)
		start += size - len(value)
	case protowire.StartGroupType:
		value, size = protowire.ConsumeGroup(n, wire)
	default:
		size = protowire.ConsumeFieldValue(n, kind, wire)
		value = wire[:max(size, 0)]
	}
	if size < 0 {
		return n, kind, span{}, size
	}
	return n, kind, span{s.start + uint32(start), s.start + uint32(start+len(value))}, tag + size
}

func damage(n protowire.Number, code int) error {
	if n == 0 {
		return fmt.Errorf("a tag is damaged: %w", protowire.ParseError(code))
	}
	return fmt.Errorf("field %d is damaged: %w", n, protowire.ParseError(code))
}
