package json

import (
	"cmp"
	"fmt"
	"reflect"
)

const (
	whereError = "the error"
	whereValue = "the whole value"

	// maxSteps ends the search in a value that a user's method has made cyclic.
	maxSteps = 100
)

func sameError(a, b error) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return reflect.TypeOf(a) == reflect.TypeOf(b) && a.Error() == b.Error()
}

func commonPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// firstDifference returns the path to where two values of one type differ. The key of a
// map is data, so it shows as [key].
func firstDifference(a, b reflect.Value) (path string) {
	for range maxSteps {
		step, x, y := differingPart(a, b)
		if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
			return cmp.Or(path+step, whereValue)
		}
		path, a, b = path+step, x, y
	}
	return cmp.Or(path, whereValue)
}

// differingPart returns invalid values if no one part can be named.
func differingPart(a, b reflect.Value) (step string, x, y reflect.Value) {
	differ := func(x, y reflect.Value) bool {
		return !y.IsValid() || x.CanInterface() && !reflect.DeepEqual(x.Interface(), y.Interface())
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return "", a.Elem(), b.Elem()
	case reflect.Struct:
		for i := range a.NumField() {
			if differ(a.Field(i), b.Field(i)) {
				return "." + a.Type().Field(i).Name, a.Field(i), b.Field(i)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if differ(a.Index(i), b.Index(i)) {
				return fmt.Sprintf("[%d]", i), a.Index(i), b.Index(i)
			}
		}
	case reflect.Map:
		for key, value := range a.Seq2() {
			if differ(value, b.MapIndex(key)) {
				return "[key]", value, b.MapIndex(key)
			}
		}
	}
	return "", x, y
}
