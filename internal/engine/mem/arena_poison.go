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
	for _, c := range r.chunks() {
		if c.typ == textType {
			for text := unsafe.Slice((*byte)(c.data), c.Len); len(text) > 0; {
				text = text[copy(text, poisonText):]
			}
			continue
		}
		for i := range c.Len {
			poison(reflect.NewAt(c.typ.Reflect, unsafe.Add(c.data, uintptr(i)*c.typ.Size)).Elem())
		}
	}
	r.emptyMaps()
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
