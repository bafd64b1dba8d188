package proto

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// carry returns the carrier of the value at p, for the rule to take back. After an
// error the slot is empty.
func (e *encoder) carry(rule *conversion.Rule, p mem.Pointer) conversion.Slot {
	carrier := rule.Borrow(&e.Arena, false)
	if err := rule.To(carrier.P, p); err != nil {
		e.Trail.Fail((*ConversionError)(err), &err.Path)
		return conversion.Slot{}
	}
	return carrier
}

func (e *encoder) converted(w *writer, p mem.Pointer, n, room int) int {
	carrier := e.carry(w.rule, p)
	if carrier.P.IsNil() {
		return failed
	}
	n = e.fields(w.parts, carrier.P, n, room)
	w.rule.Return(carrier)
	return n
}

// packedCarriers writes a list whose elements have writers without a tag.
func (e *encoder) packedCarriers(w *writer, s *mem.Slice, n, room int) int {
	start := n + e.Payloads.Size
	if n = e.list(w, s, n, room); n < 0 {
		return failed
	}
	return e.header(n, start, w.tag)
}

func (e *encoder) convertedRoot(m *message, p mem.Pointer, n, room int) int {
	carrier := e.carry(m.rule, p)
	if carrier.P.IsNil() {
		return failed
	}
	if p = carrier.P; pointsTo(m.rule, m.proxy) {
		p = p.Deref(m.proxy.typ)
	}
	if p.IsNil() {
		n = e.absent(m.proxy, n)
	} else {
		n = e.message(m.proxy, p, n, room)
	}
	m.rule.Return(carrier)
	return n
}

// openCarrier writes an empty interface as if it held the carrier of its value, or
// what that points to.
func (e *encoder) openCarrier(w *writer, rule *conversion.Rule, holder *mem.Interface, n, room int) int {
	if room <= 0 {
		return e.fail(errTooDeep)
	}
	carrier := e.carry(rule, rule.Type.Within(holder))
	if carrier.P.IsNil() {
		return failed
	}
	var held mem.Interface
	if v := reflect.Indirect(rule.Carrier.Value(carrier.P)); v.IsValid() {
		held = mem.Unpack(v.Interface())
	}
	rule.Return(carrier)
	return e.oneof(w, &held, n, room-1)
}
