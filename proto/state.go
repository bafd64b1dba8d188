package proto

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

var errOnlyUnexported = errors.New("it has only unexported fields, so nothing of it would be written: " +
	"give it MarshalText and UnmarshalText, or a conversion")

// use says what the message of a plain struct does with a field.
func (b *builder) use(sf reflect.StructField) typeinfo.Use {
	switch {
	case sf.Tag.Get("protobuf") == "-":
		return typeinfo.Excluded
	case hidden(sf):
		return typeinfo.Skipped
	case b.inlines(sf):
		return typeinfo.Inlined
	case b.isField(sf):
		return typeinfo.Written
	}
	return typeinfo.Skipped
}

// hiddenState writes nothing, and fails if the struct at p has state that would be lost.
func (e *encoder) hiddenState(m *message, p mem.Pointer, n int) int {
	name := m.hiddenState.NonZeroField(p)
	if name == "" {
		return n
	}
	err := &UnsupportedTypeError{Format: format, Type: m.typ.Reflect, Reason: name + " holds state that only the type's methods " +
		`can see, and would be lost: give the type a conversion, or tag that field protobuf:"-"`}
	return e.ErrPath.Fail(err, &err.Field)
}
