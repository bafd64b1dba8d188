package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// An objectState is what is known of an object that is being read.
type objectState struct {
	seen       uint64    // a bit for each field and oneof that it has had
	seenNext   [3]uint64 // the bits from 64 on
	seenRest   []uint64  // and from 256 on
	extensions seenExtensions
	inAny      bool // it has the key @type too
}

// alwaysSeen is the bit of the fields that the hot loop leaves to [decoder.member].
const alwaysSeen = 1

// see reports whether a bit is new.
func (o *objectState) see(m *message, bit int) bool {
	word, mask := &o.seen, uint64(1)<<(bit&63)
	switch index := bit/64 - 1; {
	case index >= len(o.seenNext):
		if o.seenRest == nil {
			o.seenRest = make([]uint64, m.seenBits/64-len(o.seenNext))
		}
		word = &o.seenRest[index-len(o.seenNext)]
	case index >= 0:
		word = &o.seenNext[index]
	}
	before := *word
	*word |= mask
	return before&mask == 0
}

// object reads the message at base by its fields.
func (d *decoder) object(m *message, base mem.Pointer, i, depthLeft int) int {
	if m.kernel != nil {
		return d.objectByKernel(m, base, i, depthLeft)
	}
	return d.fields(m, base, jsonwire.Expect('{', d.src, i)-1, depthLeft, &objectState{seen: alwaysSeen})
}

// fields is the hot loop. It reads the rest of an object, whose next key starts after src[i].
// It expects each key to be that of the field after the last.
func (d *decoder) fields(m *message, base mem.Pointer, i, depthLeft int, o *objectState) int {
	if i < 0 {
		return failed
	}
	for f := m.first; ; f = f.next {
		at := i + 1 + len(f.pattern.Text)
		if !f.pattern.StartsAt(d.src, i+1) || len(f.pattern.Text) > 16 && !f.pattern.ContinuesAt(d.src, i+1) {
			f, at = d.guess(m, f, i+1)
		}
		if o.seen&f.seenMask != 0 || uint(at) >= uint(len(d.src)) || isUnusual[d.src[at]] {
			i = d.member(m, f, base, i, at, depthLeft, o)
		} else {
			o.seen |= f.seenMask
			i = f.read(d, f, base, at, depthLeft)
		}
		if uint(i) >= uint(len(d.src)) {
			return failed
		}
		if d.src[i] != ',' {
			if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) != ',' {
				break
			}
		}
	}
	d.noteRequired(m, base)
	return jsonwire.Expect('}', d.src, i)
}

func (d *decoder) noteRequired(m *message, base mem.Pointer) {
	if m.required != nil && m.lacksRequired(base) {
		d.partial = true
	}
}

// isUnusual is true of white space, and of the start of null.
var isUnusual = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, 'n': true}

// guess finds a key that is not where it was expected, or returns noField.
func (d *decoder) guess(m *message, expected *field, i int) (f *field, end int) {
	i = jsonwire.SkipSpace(d.src, i)
	if f, end = m.keys.Find(d.src, i); f != nil {
		return f, end
	}
	if expected.pattern.NearEnd(d.src, i) {
		return expected, i + len(expected.pattern.Text)
	}
	return &noField, 0
}

// member reads any key and its value, after the brace or comma at src[before]. If the key is
// known to be that of f, it ends at src[i].
func (d *decoder) member(m *message, f *field, base mem.Pointer, before, i, depthLeft int, o *objectState) int {
	if f == &noField {
		start := jsonwire.SkipSpace(d.src, before+1)
		if d.src[before] == '{' && jsonwire.Peek(d.src, start) == '}' {
			return start
		}
		var name string
		switch name, i = d.key(start); {
		case i < 0:
			return failed
		case o.inAny && name == typeKey:
			return d.skip(i, 0)
		case isExtensionName(name) && m.form != emptyForm:
			return d.extension(m, base, name, start, i, depthLeft, &o.extensions)
		}
		if f = m.fieldNamed(name); f == nil {
			return d.unknown(i, depthLeft)
		}
	}
	switch i = jsonwire.SkipSpace(d.src, i); {
	case !o.see(m, f.bit):
		return failed
	case jsonwire.Peek(d.src, i) == 'n' && !f.takesNull:
		return jsonwire.ExpectWord(d.src, i, "null")
	case f.oneofBit != 0 && !o.see(m, f.oneofBit):
		return failed
	}
	return f.read(d, f, base, i, depthLeft)
}
