package mem

import (
	"reflect"
	"unsafe"
)

// What a value holds once it is poisoned.
const (
	poisonText   = "used after arena.Reset! "
	poisonNumber = 0x5a5a5a5a5a5a5a5a
)

// poison overwrites all that was handed out with values that no test will expect.
func (r *region) poison() {
	for s := r.active; s != nil; s = s.next {
		for _, chunk := range append(s.full, s.chunk) {
			for i := range chunk.Len {
				poison(reflect.NewAt(s.typ.Reflect, unsafe.Add(chunk.data, uintptr(i)*s.typ.Size)).Elem())
			}
		}
		for _, stock := range s.maps {
			for i := range stock.used {
				stock.pairs.clear(PointerTo(&stock.maps[i]))
			}
		}
	}
	for _, chunk := range append(r.text.full, r.text.chunk) {
		for len(chunk) > 0 {
			chunk = chunk[copy(chunk, poisonText):]
		}
	}
}

func poison(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for sf, field := range v.Fields() {
			poison(reflect.NewAt(sf.Type, field.Addr().UnsafePointer()).Elem()) // unexported ones too
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			poison(v.Index(i))
		}
	case kind == reflect.String:
		v.SetString(poisonText)
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.CanInt():
		v.SetInt(poisonNumber)
	case v.CanUint():
		v.SetUint(poisonNumber)
	case v.CanFloat():
		v.SetFloat(poisonNumber)
	default:
		v.SetZero()
	}
}
