package proto

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A selfCoder has the methods that gogo/protobuf generates. They are called directly:
// protobuf-go's reflection panics on many such types, and it does not accept those of
// Kubernetes as messages.
type selfCoder interface {
	Reset()
	Size() int
	Marshal() ([]byte, error)
	MarshalTo([]byte) (int, error)
	Unmarshal([]byte) error
}

// isSelfCoder requires one more sign of a generator, since a hand-written Marshal may call
// this package.
func isSelfCoder(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	if typeinfo.IsMessage(t) || !p.Implements(reflect.TypeFor[selfCoder]()) || !typeinfo.Marshal.DeclaredOn(t) {
		return false
	}
	return typeinfo.ProtoMessage.DeclaredOn(t) || p.Implements(reflect.TypeFor[interface{ MarshalToSizedBuffer([]byte) (int, error) }]())
}

func (e *encoder) selfCoded(m *message, p mem.Pointer, n int) int {
	data, err := m.typ.Pointer(p).(selfCoder).Marshal()
	if err != nil {
		return e.fail(err)
	}
	return e.copy(n, mem.String(data))
}

func (d *decoder) selfCoded(m *message, p mem.Pointer, i, end, depthLeft int) int {
	data := mem.Bytes(d.src[i:end])
	if !d.chargeForeign(m, p, data, depthLeft) {
		return d.tooDeep(i)
	}
	if err := m.typ.Pointer(p).(selfCoder).Unmarshal(data); err != nil {
		return d.malformed(i, err)
	}
	if d.config.DiscardUnknown {
		discardUnrecognized(m.typ.Value(p))
	}
	return end
}

// discardUnrecognized clears the unknown fields within a value that a selfCoder has decoded.
func discardUnrecognized(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		discardUnrecognized(v.Elem())
	case reflect.Slice:
		for i := 0; v.Type().Elem().Kind() > reflect.Complex128 && i < v.Len(); i++ {
			discardUnrecognized(v.Index(i))
		}
	case reflect.Map:
		for _, elem := range v.Seq2() {
			discardUnrecognized(elem)
		}
	case reflect.Struct:
		for sf, field := range v.Fields() {
			if sf.Name == "XXX_unrecognized" && field.CanSet() {
				field.SetZero()
			} else if sf.IsExported() {
				discardUnrecognized(field)
			}
		}
	}
}

// exposedIfSelfDecoding marks a type that holds a message whose own Unmarshal method may be
// called, by this package or by protobuf-go.
func exposedIfSelfDecoding(t *mem.Type) *mem.Type {
	return t.ExposedIf(typeinfo.Holds(t.Reflect, func(t reflect.Type) bool {
		return isGenerated(t) && reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ Unmarshal([]byte) error }]())
	}))
}
