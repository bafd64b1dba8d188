package typeinfo

import "reflect"

type (
	// Signed is any signed integer.
	Signed interface {
		int | int8 | int16 | int32 | int64
	}
	// Unsigned is any unsigned integer.
	Unsigned interface {
		uint | uint8 | uint16 | uint32 | uint64 | uintptr
	}
)

// IsInteger reports whether t is an integer of any size or sign.
func IsInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }

// IsBytes reports whether t is a slice or an array of bytes.
func IsBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Kind() == reflect.Uint8
}

// CanBeNil reports whether t is a pointer, a map, a slice or an interface.
func CanBeNil(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice || kind == reflect.Interface
}

// Holds reports whether match is true of t, or of a type that lies within the
// memory of a t: a field or an array element, at any depth.
func Holds(t reflect.Type, match func(reflect.Type) bool) bool {
	switch {
	case match(t):
		return true
	case t.Kind() == reflect.Array:
		return Holds(t.Elem(), match)
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if Holds(f.Type, match) {
				return true
			}
		}
	}
	return false
}
