package msgpack

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A method that a struct has from an embedded field knows nothing of its other fields.

// writingMethod returns the method that writes a t, or nil if its kind does. It passes
// over one that t has from an embedded field, if that would leave out other fields.
func (c *Codec) writingMethod(t reflect.Type) (m *method, refusal string) {
	for _, m := range marshalMethods {
		switch {
		case findMethod(t, []*method{m}) == nil:
		case !m.lookup.Misses(t, c.hides):
			return m, ""
		case m.family == neverUsed || c.config.Vmihailenco || c.extensions.ofType(t) != nil:
			// Readers could not tell the fields from what the method wrote, or would not try.
			return nil, fmt.Sprintf("it has %s from an embedded field, which would leave out its other fields: "+
				"give that field a name, or declare the method on the type", m.name)
		}
	}
	return nil, ""
}

// overridesMethods reports whether t has marshaling methods, and is written by its fields all the same.
func (c *Codec) overridesMethods(t reflect.Type) bool {
	m, refusal := c.writingMethod(t)
	return m == nil && refusal == "" && findMethod(t, marshalMethods) != nil
}

// readsByFields reports whether t is written by its fields, of which its unmarshaling method m would miss some.
func (c *Codec) readsByFields(t reflect.Type, m *method) bool {
	writer, refusal := c.writingMethod(t)
	return c.overridesMethods(t) || writer == nil && refusal == "" && m.lookup.Misses(t, c.hides)
}

// embeddedPointers returns the way from a t to the receiver of its method, if that has a pointer in it.
func embeddedPointers(t reflect.Type, m *method) []typeinfo.Hop {
	f := typeinfo.Field{Within: m.lookup.Path(t)}
	hops, _ := f.Route()
	return hops
}

// reaches reports whether none of the pointers on such a way from p is nil.
func reaches(hops []typeinfo.Hop, p unsafe.Pointer) bool {
	for i := 0; i < len(hops) && p != nil; i++ {
		p = *(*unsafe.Pointer)(unsafe.Add(p, hops[i].Offset))
	}
	return p != nil
}

// decodeFieldsOrMethod reads a type by its fields. Stored data may hold what its method wrote.
func decodeFieldsOrMethod(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	if forms[peek(d.src, i)].family.isText() {
		return decodeByMethod(d, plan, p, i, room)
	}
	return decodeStruct(d, plan, p, i, room)
}
