package proto

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// entries reads the current entry and all that follow it directly, so that a new map is
// made at its size.
func (d *decoder) entries(r *reader, p mem.Pointer, at extent, depthLeft int) int {
	if depthLeft <= 0 {
		return d.tooDeep(at.from)
	}
	entries, outer := d.alloc.Entries(r.pairs, p, false, false), d.key
	for more := true; more; at, more = d.nextEntry(at) {
		key, elem := entries.Add()
		d.key = key
		if d.fields(r.message, elem, d.scalars(r.forKey, key, at.from, at.to), at.to, depthLeft-1, 0) < 0 || r.inner.completes && d.completeValue(r.inner, elem, at) < 0 {
			return d.errPath.Key(r.pairs.Key.Value(key))
		}
	}
	entries.Finish()
	d.key = outer
	return at.to
}

// textEntries is entries for a map[string]string. It fills the map directly, for as long as
// each entry is a key and then a value, both with lengths of one byte.
func (d *decoder) textEntries(r *reader, p mem.Pointer, at extent, depthLeft int) int {
	const keyTag, valueTag = 1<<3 | byte(protowire.BytesType), 2<<3 | byte(protowire.BytesType)
	if depthLeft <= 0 || d.alloc.Limited() {
		return d.entries(r, p, at, depthLeft)
	}
	if p.HoldsNil() {
		tag, _ := consumeVarint(d.src, at.tag)
		d.alloc.MakeMap(r.pairs, p, countRun(d.src[:at.end], at.tag, tag))
	}
	for more := true; more; at, more = d.nextEntry(at) {
		entry := d.src[at.from:at.to]
		if len(entry) < 4 || entry[0] != keyTag || entry[1] >= 0x80 {
			return d.entries(r, p, at, depthLeft)
		}
		second := 2 + int(entry[1])
		if second+2 > len(entry) || entry[second] != valueTag || entry[second+1] >= 0x80 || second+2+int(entry[second+1]) != len(entry) {
			return d.entries(r, p, at, depthLeft)
		}
		var key, value string
		if d.text(&key, at.from+2, at.from+second) < 0 || d.text(&value, at.from+second+2, at.to) < 0 {
			return d.errPath.Key(key)
		}
		(*mem.As[map[string]string](p))[key] = value
	}
	return at.to
}

// completeValue handles a map entry without a value: a message becomes an empty one, and a
// zero wire value is converted.
func (d *decoder) completeValue(r *reader, p mem.Pointer, at extent) int {
	switch {
	case r.pointer && p.HoldsNil():
		p = d.alloc.Pointee(r.typ, p)
	case r.pointer || r.op != opConverted && r.message.class == structClass || hasValue(d.src[at.from:at.to], r.value.wireType()):
		return at.to
	}
	if r.op == opConverted {
		return d.convertAbsent(r.value.rule, r.message, p, at.to)
	}
	return d.message(r.message, p, at.to, at.to, 1, 0)
}

// hasValue reports whether a valid entry has a field 2 of the wire type.
func hasValue(entry string, want protowire.Type) bool {
	for b := mem.Bytes(entry); len(b) > 0; {
		number, wire, size := protowire.ConsumeField(b)
		if size < 0 || number == 2 && wire == want {
			return true
		}
		b = b[size:]
	}
	return false
}

// nextEntry returns the field after one, if that has the same tag and a valid length.
func (d *decoder) nextEntry(at extent) (next extent, ok bool) {
	s := d.src[:at.end]
	if i := at.to; i+1 < len(s) && s[i] < 0x80 && s[i+1] < 0x80 { // both take a byte, usually
		if next = (extent{i, i + 2, i + 2 + int(s[i+1]), at.end}); s[i] == s[at.tag] && next.to <= len(s) {
			return next, true
		}
		return at, false
	}
	tag, _ := consumeVarint(s, at.tag)
	if following, i := consumeVarint(s, at.to); following == tag {
		if length, from := consumeVarint(s, i); from >= 0 && length <= uint64(len(s)-from) {
			return extent{at.to, from, from + int(length), at.end}, true
		}
	}
	return at, false
}
