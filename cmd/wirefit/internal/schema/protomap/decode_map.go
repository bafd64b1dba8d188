package protomap

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// entries writes a map, and reorders its argument.
func (d *decoder) entries(f *field, entries []span) {
	if entries = d.distinct(f, entries); d.ProtoJSON {
		d.sortByKey(f, entries)
	}
	d.out.Open(Object, len(entries))
	for i := 0; i < len(entries) && d.err == nil; i++ {
		d.entry(f, entries[i:i+1])
	}
	d.out.Close(Object)
}

func (d *decoder) entry(f *field, parts []span) {
	fr := d.collectFields(f.message, parts)
	defer d.release()
	key := d.scalar(f.mapKey(), d.only(fr.runs[0].parts))
	if d.ProtoJSON {
		key.Kind = String
	}
	if d.out.Key(key); f.mapKey().isNumeric() {
		key.Text = strings.Clone(key.Text) // the next number reuses the buffer
	}
	d.intoKey(key.Text)
	d.single(f.mapValue(), fr.runs[1].parts)
	d.back()
}

// distinct puts the last entry of each key in the place of its first.
func (d *decoder) distinct(f *field, entries []span) []span {
	if len(entries) < 2 {
		return entries
	}
	kept := entries[:0]
	places := newKeyTable(len(entries), func(at int) string { return d.keyOf(f, entries[at]) })
	out := d.out
	d.out = discard{}
	for _, entry := range entries {
		key := d.keyOf(f, entry)
		if at := places.get(key); at >= 0 {
			d.entry(f, kept[at:at+1])
			kept[at] = entry
		} else {
			places.put(key, len(kept))
			kept = append(kept, entry)
		}
	}
	d.out = out
	return kept
}

// keyOf returns the text of an entry's key, and leaves its losses and damage to [decoder.entry].
func (d *decoder) keyOf(f *field, entry span) string {
	key := f.mapKey()
	var last []byte
	for entry.start < entry.end {
		n, kind, part, size := d.consumeField(entry)
		if size < 0 {
			break
		}
		if entry.start += uint32(size); n == key.Number() && kind == key.wireType() {
			last = d.bytes(part)
		}
	}
	if !key.isNumeric() {
		return strings.ToValidUTF8(mem.String(last), "\uFFFD")
	}
	bits, _ := key.consumeNumber(last)
	return strings.Clone(d.number(key, bits).Text)
}

// sortByKey gives protojson's order, in which numbers go by value.
func (d *decoder) sortByKey(f *field, entries []span) {
	type keyed struct {
		key   string
		entry span
	}
	sorted := make([]keyed, len(entries))
	for i, entry := range entries {
		sorted[i] = keyed{d.keyOf(f, entry), entry}
	}
	compare := compareIntegers
	if kind := f.mapKey().Kind(); kind == protoreflect.StringKind || kind == protoreflect.BoolKind {
		compare = strings.Compare
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return compare(a.key, b.key) })
	for i, k := range sorted {
		entries[i] = k.entry
	}
}

func compareIntegers(a, b string) int {
	switch negativeA, negativeB := a[0] == '-', b[0] == '-'; {
	case negativeA != negativeB:
		return strings.Compare(a, b) // the sign comes before all digits
	case negativeA:
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
