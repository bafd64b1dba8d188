package proto

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A writer is a field, or the element of one, as the encoder's loop needs it.
type writer struct {
	op       op
	presence presence
	skipZero bool
	offset   uintptr
	tag      varintWord
	message  *message
	puts     *simd.Put // for this writer and those after it; nil if the kernel cannot start here
	listPuts *simd.Put // for a slice of a list's elements or a map's entries; nil if the kernel takes none

	name    string // in the path of an error; empty for an element
	field   *field
	value   value
	pointee *mem.Type // of a field that is found byPointer
	parts   []writer  // the element of a list; the value and key of a map; the variants of a oneof; a wire value
	pairs   *mem.Map
	rule    *conversion.Rule
}

// A presence says how to find a writer's value, and whether there is one.
type presence uint8

const (
	inPlace    presence = iota
	byPointer           // none if that is nil
	byRequired          // the rest take the slow path
	byElement           // a pointer in a list, map or oneof
	byNonNil            // bytes
	byFlag
	byMember // of a oneof of plain pointers
	byNonZeroTime
)

func (m *message) compileWriters(checkUTF8, omitUnknown bool) {
	if m.hiddenState != nil {
		m.writers = append(m.writers, writer{op: opHiddenState, message: m})
	}
	if m.unknown != nil && !omitUnknown {
		m.writers = append(m.writers, writer{op: opUnknown, offset: *m.unknown})
	}
	if m.class == collectionClass {
		m.writers = append(m.writers, writer{op: opNull, tag: tagWord(nullNumber, protowire.VarintType)})
	}
	for _, f := range slices.Backward(m.fields) {
		if f.label != boxed || f == f.oneof.members[0] {
			m.writers = append(m.writers, f.writer(checkUTF8))
		}
	}
	if m.layout != nil && m.layout.Extensions != nil {
		m.writers = append(m.writers, writer{op: opExtensions, offset: m.layout.ExtensionsOffset, message: m})
	}
}

// nullNumber is the number of the field that tells a nil collection from an empty one.
const nullNumber = 2

func tagWord(number protowire.Number, wire protowire.Type) varintWord {
	return varintWordOf(protowire.EncodeTag(number, wire))
}

// elementWriter writes a value whether or not it is zero.
func (f *field) elementWriter(v value, number protowire.Number, checkUTF8 bool) writer {
	w := writer{op: v.op(checkUTF8), tag: tagWord(number, v.wireType()), message: v.message, field: f, value: v}
	if w.value.utf8 = v.utf8 && checkUTF8; v.pointer {
		w.presence = byElement
	}
	if v.rule != nil {
		w.rule, w.parts = v.rule, []writer{f.elementWriter(v.asWireValue(), number, checkUTF8)}
	}
	return w
}

func (f *field) writer(checkUTF8 bool) writer {
	if f.rule != nil {
		return writer{op: opConverted, name: f.name, offset: f.offset, rule: f.rule, parts: []writer{f.standalone().writer(checkUTF8)}}
	}
	w := f.elementWriter(f.value, f.number, checkUTF8)
	whole := writer{tag: tagWord(f.number, protowire.BytesType), field: f, value: f.value}
	switch f.label {
	case implicit:
		if w.skipZero = true; w.message != nil && w.message.class == timeClass {
			w.skipZero, w.presence = false, byNonZeroTime // the epoch is empty, and not zero
		}
	case optional:
		w.presence, w.pointee = f.optionalPresence(), f.value.typ
	case flagged:
		w.presence = byFlag
	case repeated:
		whole.op, whole.parts, whole.value.typ = opList, []writer{w}, f.value.element()
		if w = whole; f.packed {
			w.op = opPacked
		}
		if f.list != nil {
			w.presence, w.pointee = byPointer, f.list
		}
		if elem := &w.parts[0]; f.packed && elem.op == opConverted {
			elem.parts[0].tag = varintWord{}
		}
	case mapped:
		w = whole
		w.op, w.pairs = opMap, mem.MapOf(f.holder.Reflect)
		w.parts = []writer{f.elementWriter(f.value, 2, checkUTF8), f.elementWriter(f.key, 1, checkUTF8)}
	case boxed:
		w = writer{op: opOneof, offset: f.offset, field: f}
		for _, member := range f.oneof.members {
			if f.oneof.conversions.Has(member.value.typ.Reflect) {
				continue
			}
			variant := member.elementWriter(member.value, member.number, checkUTF8)
			variant.name = member.name
			w.parts = append(w.parts, variant)
		}
		return w
	}
	w.name, w.offset = f.name, f.offset
	return w
}

func (f *field) optionalPresence() presence {
	switch {
	case f.required:
		return byRequired
	case f.oneof != nil:
		return byMember
	case f.value.pointer:
		return byPointer
	}
	return byNonNil
}
