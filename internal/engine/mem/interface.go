package mem

import (
	"reflect"
	"unsafe"
)

// A TypeID identifies a Go type: it is the type word of an interface holding one.
type TypeID unsafe.Pointer

// An Interface is the two words of an interface value. Type is a TypeID only
// if the interface has no methods; in any interface, nil means that it is nil.
type Interface struct {
	Type TypeID
	data unsafe.Pointer
}

// Unpack returns the words of v.
func Unpack(v any) Interface { return *(*Interface)(unsafe.Pointer(&v)) }

// Pack is the inverse of [Unpack].
func (i Interface) Pack() any { return *(*any)(unsafe.Pointer(&i)) }

// Target returns the pointer that v holds. If v holds anything else, the result must
// not be used.
func Target(v any) Pointer {
	if CheckBounds {
		if t := reflect.TypeOf(v); t != nil && t.Kind() == reflect.Pointer {
			return bounded(Unpack(v).data, t.Elem().Size())
		}
	}
	return Pointer{p: Unpack(v).data}
}

// Box returns an empty interface that holds the value at p, whose type t must not be
// pointer-shaped. The value must never change once the interface is shared.
func Box(t *Type, p Pointer) Interface {
	if CheckBounds {
		p.check(t.Size)
	}
	return Interface{t.ID, p.p}
}

// InterfaceOf returns an interface with the given first word, which must be that of a pointer to the value at p.
func InterfaceOf(word TypeID, p Pointer) Interface { return Interface{word, p.p} }

// DataWord returns the address of the data word, which is the value itself if that
// is a pointer or a map.
func (i *Interface) DataWord() Pointer {
	if CheckBounds {
		return PointerTo(&i.data)
	}
	return Pointer{p: unsafe.Pointer(&i.data)}
}

// Dynamic returns the value in the interface at p, whose type must have methods.
func Dynamic(p Pointer) any { return *As[interface{ method() }](p) }

// PointsElsewhere reports whether held, the value in the interface at p, is a
// pointer that is neither nil nor p.
func PointsElsewhere(held any, p Pointer) bool {
	v := reflect.ValueOf(held)
	return v.Kind() == reflect.Pointer && !v.IsNil() && v.UnsafePointer() != p.p
}
