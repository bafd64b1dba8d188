package typeinfo

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Footprint is the parts of a value that a codec may touch. It must not clear or even
// read the fields that it does not encode, since one may be a mutex.
type Footprint []part

type part struct {
	offset uintptr
	typ    *mem.Type
}

// NewFootprint returns the Footprint of t, without the fields that are hidden
// or unexported. The types for which whole is true are not looked into.
func NewFootprint(t reflect.Type, hidden func(reflect.StructField) bool, whole func(reflect.Type) bool) Footprint {
	if f, complete := footprint(t, 0, hidden, whole); !complete {
		return f
	}
	return Footprint{{0, mem.TypeOf(t)}}
}

func footprint(t reflect.Type, offset uintptr, hidden func(reflect.StructField) bool, whole func(reflect.Type) bool) (f Footprint, complete bool) {
	if t.Kind() != reflect.Struct || whole(t) {
		return nil, true
	}
	complete = true
	for sf := range t.Fields() {
		if hidden(sf) || !sf.IsExported() && (!sf.Anonymous || Indirect(sf.Type).Kind() != reflect.Struct) {
			complete = complete && sf.Type.Size() == 0
		} else if inner, ok := footprint(sf.Type, offset+sf.Offset, hidden, whole); !ok {
			f, complete = append(f, inner...), false
		} else if sf.Type.Size() > 0 {
			f = append(f, part{offset + sf.Offset, mem.TypeOf(sf.Type)})
		}
	}
	return f, complete
}

// IsClear reports whether all the parts of the value at p are zero.
func (f Footprint) IsClear(p mem.Pointer) bool {
	for _, part := range f {
		if !part.typ.IsClearAt(p, part.offset) {
			return false
		}
	}
	return true
}

// IsZero is like IsClear, but follows the rules of Go, which ignore padding and the
// address of an empty string.
func (f Footprint) IsZero(p mem.Pointer) bool {
	return !slices.ContainsFunc(f, func(part part) bool { return !part.typ.Value(p.Add(part.offset)).IsZero() })
}

// Clear sets the parts of the value at p to zero.
func (f Footprint) Clear(p mem.Pointer) {
	for _, part := range f {
		part.typ.Clear(p.Add(part.offset))
	}
}
