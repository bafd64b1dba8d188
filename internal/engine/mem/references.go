package mem

import (
	"reflect"
	"strings"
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

	flagged bool // a *string that a bit elsewhere declares present, so that it must not become nil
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
			if (sf.IsExported() || sf.Anonymous || isOpaqueField(sf)) && !r.finder.Hidden(sf) {
				r.add(sf.Type, offset+sf.Offset)
				if isOpaqueField(sf) && sf.Type == reflect.TypeFor[*string]() {
					r.list[len(r.list)-1].flagged = true
				}
			}
		}
	case reflect.String, reflect.Interface:
		r.list = append(r.list, reference{offset: offset, kind: kind, typ: TypeOf(t)})
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array:
		if hasPointers(t) {
			r.list = append(r.list, reference{offset: offset, kind: kind, typ: TypeOf(t), elem: TypeOf(t.Elem())})
		}
	}
}

// isOpaqueField reports whether sf is a field of a Protobuf message with the opaque API.
func isOpaqueField(sf reflect.StructField) bool { return strings.HasPrefix(sf.Name, "xxx_hidden_") }
