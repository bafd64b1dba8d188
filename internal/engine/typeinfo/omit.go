package typeinfo

import (
	"reflect"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Test says whether the value at an address is to be left out.
type Test func(p mem.Pointer) bool

func is[T comparable](p mem.Pointer) bool {
	var zero T
	return *mem.As[T](p) == zero
}

// IsEmpty returns the test of the omitempty option, or nil if no value of the
// type is empty.
func IsEmpty(t reflect.Type) Test {
	switch t.Kind() {
	case reflect.String:
		return func(p mem.Pointer) bool { return *mem.As[string](p) == "" }
	case reflect.Slice:
		return func(p mem.Pointer) bool { return mem.As[mem.Slice](p).Len == 0 }
	case reflect.Map:
		typ := mem.TypeOf(t)
		return func(p mem.Pointer) bool { return mem.MapLen(typ, p) == 0 }
	case reflect.Array:
		if t.Len() > 0 {
			return nil
		}
		return func(mem.Pointer) bool { return true }
	case reflect.Struct, reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return nil
	}
	return isZeroValue(t)
}

type zeroer interface{ IsZero() bool }

// HasIsZero reports whether the test that [IsZero] returns may run user code.
func HasIsZero(t reflect.Type) bool {
	method := reflect.TypeFor[zeroer]()
	return Indirect(t) != reflect.TypeFor[time.Time]() && (t.Implements(method) || reflect.PointerTo(t).Implements(method))
}

// IsZero returns the test of the omitzero option, which calls the type's IsZero method if
// it has one. A value that is not addressable is copied before a method with a pointer
// receiver sees it.
func IsZero(t reflect.Type, addressable bool) Test {
	typ, method := mem.TypeOf(t), reflect.TypeFor[zeroer]()
	switch {
	case t == reflect.TypeFor[time.Time]():
		return func(p mem.Pointer) bool { return mem.As[time.Time](p).IsZero() }
	case t.Implements(method) && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface):
		return func(p mem.Pointer) bool {
			v := reflect.ValueOf(typ.Value(p).Interface())
			return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() || v.Interface().(zeroer).IsZero()
		}
	case !reflect.PointerTo(t).Implements(method):
		return isZeroValue(t)
	case addressable || t.Implements(method):
		return func(p mem.Pointer) bool { return typ.Pointer(p).(zeroer).IsZero() }
	}
	return func(p mem.Pointer) bool { return typ.Pointer(typ.Clone(p)).(zeroer).IsZero() }
}

func isZeroValue(t reflect.Type) Test {
	switch t.Kind() {
	case reflect.Struct, reflect.Array, reflect.Complex64, reflect.Complex128:
		typ := mem.TypeOf(t)
		return func(p mem.Pointer) bool { return typ.Value(p).IsZero() }
	case reflect.String:
		return IsEmpty(t)
	case reflect.Float32:
		return is[float32]
	case reflect.Float64:
		return is[float64]
	}
	if t.Kind() > reflect.Complex128 { // all that can be nil
		return func(p mem.Pointer) bool { return p.HoldsNil() }
	}
	return map[uintptr]Test{1: is[uint8], 2: is[uint16], 4: is[uint32], 8: is[uint64]}[t.Size()]
}
