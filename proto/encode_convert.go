package proto

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// convertToWire returns the wire value of the value at p, for the rule to take back. After
// an error the slot is empty.
func (e *encoder) convertToWire(rule *conversion.Rule, p mem.Pointer) conversion.Slot {
	wireValue := rule.Borrow(&e.Lists, false)
	if err := rule.To(wireValue.P, p); err != nil {
		e.ErrPath.Fail((*ConversionError)(err), &err.Path)
		return conversion.Slot{}
	}
	return wireValue
}

func (e *encoder) converted(w *writer, p mem.Pointer, n, depthLeft int) int {
	wireValue := e.convertToWire(w.rule, p)
	if wireValue.P.IsNil() {
		return failed
	}
	n = e.fields(w.parts, wireValue.P, n, depthLeft)
	w.rule.Return(wireValue)
	return n
}

// packedConverted writes a list whose elements have writers without a tag.
func (e *encoder) packedConverted(w *writer, s *mem.Slice, n, depthLeft int) int {
	start := n + e.Payloads.Size
	if n = e.list(w, s, s.Len, n, depthLeft); n < 0 {
		return failed
	}
	return e.header(n, start, w.tag)
}

func (e *encoder) convertedRoot(m *message, p mem.Pointer, n, depthLeft int) int {
	wireValue := e.convertToWire(m.rule, p)
	if wireValue.P.IsNil() {
		return failed
	}
	if p = wireValue.P; pointsTo(m.rule, m.proxy) {
		p = p.Deref(m.proxy.typ)
	}
	if p.IsNil() {
		n = e.absent(m.proxy, n)
	} else {
		n = e.message(m.proxy, p, n, depthLeft)
	}
	m.rule.Return(wireValue)
	return n
}

// convertedAny writes an empty interface as if it held the wire value of its value, or
// what that points to.
func (e *encoder) convertedAny(w *writer, rule *conversion.Rule, holder *mem.Interface, n, depthLeft int) int {
	if depthLeft <= 0 {
		return e.fail(errTooDeep)
	}
	wireValue := e.convertToWire(rule, rule.Type.Within(holder))
	if wireValue.P.IsNil() {
		return failed
	}
	var held mem.Interface
	if v := reflect.Indirect(rule.WireType.Value(wireValue.P)); v.IsValid() {
		held = mem.Unpack(v.Interface())
	}
	rule.Return(wireValue)
	return e.oneof(w, &held, n, depthLeft-1)
}
