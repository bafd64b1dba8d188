package enginetest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Diff returns an error that gives the path of a difference between two values,
// or nil if they have none. It is [reflect.DeepEqual], except that floats are
// compared bit for bit, so that -0 differs from 0 and NaN equals itself, and
// that map keys are compared deeply too.
func Diff(got, want any) error {
	if text := (differ{}).diff(reflect.ValueOf(got), reflect.ValueOf(want)); text != "" {
		return fmt.Errorf("value%s", text)
	}
	return nil
}

// A differ holds the pairs of references that are being compared, to end cycles.
type differ map[visit]bool

type visit struct {
	got, want uintptr
	typ       reflect.Type
}

// diff returns the path and nature of a difference, or "".
func (d differ) diff(got, want reflect.Value) string {
	if !got.IsValid() && !want.IsValid() {
		return ""
	}
	if !got.IsValid() || !want.IsValid() || got.Type() != want.Type() {
		return mismatch("type ", typeOf(got), typeOf(want))
	}
	switch got.Kind() {
	case reflect.Float32, reflect.Float64:
		if math.Float64bits(got.Float()) != math.Float64bits(want.Float()) {
			return mismatch("", got, want)
		}
	case reflect.String:
		if got.String() != want.String() {
			return fmt.Sprintf(": got %.200q, want %.200q", got, want)
		}
	case reflect.Interface:
		return d.diff(got.Elem(), want.Elem())
	case reflect.Array:
		return d.elements(got, want)
	case reflect.Struct:
		for i := range got.NumField() {
			if text := d.diff(got.Field(i), want.Field(i)); text != "" {
				return "." + got.Type().Field(i).Name + text
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func:
		return d.references(got, want)
	default:
		if !got.Equal(want) {
			return mismatch("", got, want)
		}
	}
	return ""
}

func (d differ) references(got, want reflect.Value) string {
	if got.IsNil() != want.IsNil() {
		return mismatch("nil ", got.IsNil(), want.IsNil())
	}
	kind := got.Kind()
	if (kind == reflect.Slice || kind == reflect.Map) && got.Len() != want.Len() {
		return mismatch("length ", got.Len(), want.Len())
	}
	v := visit{got.Pointer(), want.Pointer(), got.Type()}
	if v.got == v.want || d[v] {
		return ""
	}
	d[v] = true
	defer delete(d, v)

	switch kind {
	case reflect.Pointer:
		return d.diff(got.Elem(), want.Elem())
	case reflect.Slice:
		return d.elements(got, want)
	case reflect.Map:
		return d.entries(got, want)
	}
	return ": different functions"
}

func (d differ) elements(got, want reflect.Value) string {
	for i := range got.Len() {
		if text := d.diff(got.Index(i), want.Index(i)); text != "" {
			return fmt.Sprintf("[%d]%s", i, text)
		}
	}
	return ""
}

func (d differ) entries(got, want reflect.Value) string {
	// Entries whose keys hold pointers or NaN cannot be looked up, and are
	// paired off by search.
	var unpaired [][2]reflect.Value
	for key, value := range got.Seq2() {
		if !want.MapIndex(key).IsValid() {
			unpaired = append(unpaired, [2]reflect.Value{key, value})
		}
	}
	for key, value := range want.Seq2() {
		if found := got.MapIndex(key); found.IsValid() {
			if text := d.diff(found, value); text != "" {
				return fmt.Sprintf("[%#v]%s", key, text)
			}
			continue
		}
		i := slices.IndexFunc(unpaired, func(entry [2]reflect.Value) bool {
			return d.diff(entry[0], key) == "" && d.diff(entry[1], value) == ""
		})
		if i < 0 {
			return fmt.Sprintf("[%#v]: no such entry", key)
		}
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	return ""
}

func typeOf(v reflect.Value) reflect.Type {
	if !v.IsValid() {
		return nil
	}
	return v.Type()
}

func mismatch(what string, got, want any) string {
	return fmt.Sprintf(": got %s%v, want %v", what, got, want)
}
