//go:build interop

package languages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
)

// The quiet NaN that Python and Java write. That of math.NaN has another payload.
var (
	nan       = math.Float64frombits(0x7ff8 << 48)
	inf       = math.Inf(1)
	minusZero = math.Copysign(0, -1)
)

const unicodeText = "aé中😀\x00"

// describe returns a text that is equal only for equal values. Unlike reflect.DeepEqual,
// it distinguishes -0 from 0, treats NaN as equal to itself, and ignores the private state
// of generated messages.
func describe(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			return "&" + describe(v.Elem())
		}
	case reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, describe(element))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, describe(key)+": "+describe(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		if at, ok := reflect.TypeAssert[time.Time](v); ok {
			return at.String()
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, field.Name+": "+describe(value))
			}
		}
	}
	if parts == nil {
		return fmt.Sprintf("%s(%#v)", v.Type(), v)
	}
	return fmt.Sprint(v.Type(), parts)
}
