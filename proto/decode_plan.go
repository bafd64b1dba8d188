package proto

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A reader is what the decoder's loop does on meeting one tag.
type reader struct {
	op         op
	place      place
	pointer    bool // the value is behind one, which is made if it is nil
	offset     uintptr
	emptyIsNil bool // for bytes
	completes  bool // a map entry without this value needs more than the zero value
	typ        *mem.Type
	message    *message // for a map, that of its entries

	name    string // in the path of an error; empty within a map entry
	field   *field
	value   value
	element *mem.Type // of a list
	list    *mem.Type // the slice, if the field points to that
	inner   *reader   // for one of the packed values, for the value of a map entry, or for a wire value
	pairs   *mem.Map
	forKey  []shortcut // of a map: for the key of an entry alone
	watch   *watch
}

// A place says where a reader's value goes.
type place uint8

const (
	atOffset place = iota
	appended
	inBox
	besideFlag
	asMember // of a oneof of plain pointers
	asKey
)

// readers finds the reader for a tag: a number and a wire type together. A field with the
// wrong wire type therefore has none, and is unknown.
type readers struct {
	shortcuts []shortcut // by tag
	near      []*reader  // likewise
	far       map[uint64]*reader
	required  []*field
}

// nearTags covers the numbers up to 511.
const nearTags = 1 << 12

func (rs *readers) add(number protowire.Number, wire protowire.Type, r *reader) {
	tag := protowire.EncodeTag(number, wire)
	if tag >= nearTags {
		if rs.far == nil {
			rs.far = map[uint64]*reader{}
		}
		rs.far[tag] = r
		return
	}
	if missing := int(tag) + 1 - len(rs.near); missing > 0 {
		rs.near = append(rs.near, make([]*reader, missing)...)
		rs.shortcuts = append(rs.shortcuts, make([]shortcut, missing)...)
	}
	rs.near[tag], rs.shortcuts[tag] = r, r.shortcut()
}

func (m *message) compileReaders(checkUTF8 bool) {
	if m.class == collectionClass {
		m.readers.add(nullNumber, protowire.VarintType, &reader{op: opNull, typ: m.typ, message: m})
	}
	for _, f := range m.fields {
		if f.required {
			m.readers.required = append(m.readers.required, f)
		}
		if f.isWatched() {
			m.watch(f, checkUTF8)
		} else if !f.variant.unread {
			f.addReaders(&m.readers, checkUTF8)
		}
	}
	m.simple = m.class == structClass && len(m.readers.required) == 0
}

func (v value) reader(checkUTF8 bool) *reader {
	r := &reader{op: v.op(checkUTF8), pointer: v.pointer, typ: exposedIfSelfDecoding(v.typ), message: v.message, value: v}
	r.value.utf8 = v.utf8 && checkUTF8
	if r.completes = v.message != nil || v.rule != nil; v.rule != nil {
		r.inner = v.asWireValue().reader(checkUTF8)
	}
	return r
}

func (f *field) addReaders(rs *readers, checkUTF8 bool) {
	r := f.value.reader(checkUTF8)
	// An empty json.RawMessage could not even be written as JSON.
	r.emptyIsNil = f.label == implicit || f.value.typ.Reflect == rawType && f.label != optional
	whole := &reader{offset: f.offset, name: f.name, field: f, inner: r}
	switch {
	case f.label == mapped:
		key := f.key.reader(checkUTF8)
		var keyAlone readers
		keyAlone.add(1, f.key.wireType(), key)
		key.place, whole.forKey = asKey, keyAlone.shortcuts
		whole.op, whole.pairs, whole.message = opMap, mem.MapOf(f.holder.Reflect), new(message)
		whole.message.readers.add(1, f.key.wireType(), key)
		whole.message.readers.add(2, f.value.wireType(), r)
		r.field, key.field = f, f
		if whole.pairs.OfStrings && key.op == opText && r.op == opText {
			whole.op = opTextMap
		}
		rs.add(f.number, protowire.BytesType, whole)
		return
	case f.label == repeated:
		r.list = f.list
		// Numbers are read packed or not, whichever way they are written.
		if r.place, r.element = appended, exposedIfSelfDecoding(f.value.element()); f.value.packable() {
			whole.op = opPacked
			rs.add(f.number, protowire.BytesType, whole)
		}
	case f.label == boxed:
		r.place = inBox
	case f.label == flagged && f.value.pointer:
		r.op, r.pointer = opHeldText, false
	case f.label == flagged:
		r.place = besideFlag
	case f.oneof != nil:
		r.place = asMember
	}
	r.offset, r.name, r.field = f.offset, f.name, f
	rs.add(f.number, f.value.wireType(), r)
}
