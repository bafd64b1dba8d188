package msgpack

import (
	"fmt"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A method that a struct has from an embedded field knows nothing of its other fields.

// writingMethod returns the method that writes a t, or nil if its kind does. It skips one
// that t has from an embedded field, if that would leave out other fields.
func (c *Codec) writingMethod(t reflect.Type) (m *method, refusal string) {
	for _, m := range marshalMethods {
		switch {
		case findMethod(t, []*method{m}) == nil:
		case !m.lookup.Misses(t, c.hides):
			return m, ""
		case m.family == neverUsed || c.config.Vmihailenco || c.extensions.ofType(t) != nil:
			// A decoder could not distinguish the fields from the method's output, or would not try.
			return nil, fmt.Sprintf("it has %s from an embedded field, which would leave out its other fields: "+
				"give that field a name, or declare the method on the type", m.name)
		}
	}
	return nil, ""
}

// overridesMethods reports whether t has marshaling methods, and is written by its fields anyway.
func (c *Codec) overridesMethods(t reflect.Type) bool {
	m, refusal := c.writingMethod(t)
	return m == nil && refusal == "" && findMethod(t, marshalMethods) != nil
}

// readsByFields reports whether t is written by its fields, and its unmarshaling method m
// would miss some of those.
func (c *Codec) readsByFields(t reflect.Type, m *method) bool {
	writer, refusal := c.writingMethod(t)
	return c.overridesMethods(t) || writer == nil && refusal == "" && m.lookup.Misses(t, c.hides)
}

// receiver returns the part of a t on which its method runs.
func receiver(t reflect.Type, m *method) *typeinfo.Field {
	path := m.lookup.Path(t)
	if len(path) > 0 {
		t = typeinfo.Indirect(path[len(path)-1].Type)
	}
	return &typeinfo.Field{Go: reflect.StructField{Type: t}, Within: path}
}

// decodeFieldsOrMethod reads a type by its fields. Stored data may hold what its method wrote.
func decodeFieldsOrMethod(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if forms[peek(d.src, i)].family.isText() {
		return decodeByMethod(d, plan, p, i, depthLeft)
	}
	return decodeStruct(d, plan, p, i, depthLeft)
}
