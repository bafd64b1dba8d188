package mem

import (
	"reflect"
	"sync"
)

// A ReferenceFinder knows where the types of one codec hold references.
type ReferenceFinder struct {
	Hidden func(reflect.StructField) bool // true of a field that the codec never touches
	known  sync.Map                       // reflect.Type to *references
}

// references are the places in a value at which a codec may have stored a reference.
type references struct {
	finder *ReferenceFinder
	list   []reference
}

type reference struct {
	offset uintptr
	kind   reflect.Kind
	typ    *Type
	elem   *Type // of a pointer, slice, array or map
}

func (f *ReferenceFinder) of(t reflect.Type) *references {
	if known, ok := f.known.Load(t); ok {
		return known.(*references)
	}
	r := &references{finder: f}
	r.add(t, 0)
	f.known.Store(t, r)
	return r
}

func (r *references) add(t reflect.Type, offset uintptr) {
	switch kind := t.Kind(); kind {
	case reflect.Struct:
		for sf := range t.Fields() {
			if (sf.IsExported() || sf.Anonymous) && !r.finder.Hidden(sf) {
				r.add(sf.Type, offset+sf.Offset)
			}
		}
	case reflect.String, reflect.Interface:
		r.list = append(r.list, reference{offset, kind, TypeOf(t), nil})
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array:
		if hasPointers(t) {
			r.list = append(r.list, reference{offset, kind, TypeOf(t), TypeOf(t.Elem())})
		}
	}
}
