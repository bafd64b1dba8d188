package estimate

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// These functions find what a target holds before it is decoded. The zero Value stands for nothing.

// follow returns the value behind any pointers and interfaces, and the type in the last of those interfaces.
func follow(v reflect.Value) (_ reflect.Value, dynamic reflect.Type) {
	const maxHops = 16 // they may form a cycle
	for hops := 0; hops < maxHops && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface); hops++ {
		if v.Kind() == reflect.Interface && !v.IsNil() {
			dynamic = v.Elem().Type()
		}
		v = v.Elem()
	}
	return v, dynamic
}

func heldElement(v reflect.Value, index int) reflect.Value {
	if (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && index < v.Len() {
		return v.Index(index)
	}
	return reflect.Value{}
}

// heldMember returns the entry of a map with strings for keys, or the field f, which may be nil.
func heldMember(v reflect.Value, f *typeinfo.Field, key string) reflect.Value {
	if v.Kind() == reflect.Map && v.Len() > 0 && v.Type().Key().Kind() == reflect.String {
		return v.MapIndex(reflect.ValueOf(key).Convert(v.Type().Key()))
	}
	if f == nil {
		return reflect.Value{}
	}
	for _, outer := range f.Within {
		v = reflect.Indirect(heldField(v, outer))
	}
	return heldField(v, f.Go)
}

// heldField allows for a field of another struct, which is what a Shape that wraps may give.
func heldField(v reflect.Value, sf reflect.StructField) reflect.Value {
	if i := sf.Index[0]; v.Kind() == reflect.Struct && i < v.NumField() && v.Field(i).Type() == sf.Type {
		return v.Field(i)
	}
	return reflect.Value{}
}
