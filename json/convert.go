package json

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
)

// A Conversion lets a type be encoded as another. It is the same type in the packages
// json, msgpack and proto, so one list serves the Config of each.
type Conversion = conversion.Conversion

// Convert returns the Conversion by which a T is written as the C that to gives, and read
// as the T that from makes of a C. It overrides the methods of T and this package's own
// mapping of T. T must be a named type other than a pointer or an interface. The functions
// may be called concurrently, and may keep their argument.
//
// A null is passed to the function from only if C can be nil or has UnmarshalJSON.
func Convert[T, C any](to func(T) (C, error), from func(C) (T, error)) Conversion {
	return conversion.New(to, from)
}

// throughConversion returns the next type on the way to the wire type, if t is converted
// or points to a type that is. The string option passes through both.
func throughConversion(set conversion.Set, t reflect.Type) (next reflect.Type, ok bool) {
	if t.Kind() == reflect.Pointer && set.Has(t.Elem()) {
		return t.Elem(), true
	}
	return set.WireType(t), set.Has(t)
}

// wireTypeOf applies throughConversion until no conversion is left.
func wireTypeOf(set conversion.Set, t reflect.Type) reflect.Type {
	for more := true; more; {
		t, more = throughConversion(set, t)
	}
	return t
}

// referenceRefusal is the error for a type that must go to encoding/json because of the
// culprit within it, but in which encoding/json might ignore a conversion.
func referenceRefusal(t, culprit reflect.Type) error {
	return &fault.UnsupportedTypeError{Format: "json", Type: t, Reason: fmt.Sprintf(
		"cannot apply Config.Conversions, or protojson, within it: %v is left to encoding/json, which does not apply them", culprit)}
}

// conversionPath formats the steps as the other codecs do. JSON text does not distinguish
// a field from the key of a map, so whatever looks like a name is shown as a field.
func conversionPath(err *fault.ConversionError, steps []step) error {
	var errPath fault.ErrorPath
	errPath.Fail((*ConversionError)(err), &err.Path)
	notInName := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for _, s := range slices.Backward(steps) {
		switch {
		case !s.keyed:
			errPath.Index(s.index)
		case s.name == "" || len(s.name) > 64 || strings.ContainsFunc(s.name, notInName):
			errPath.Key(s.name)
		default:
			errPath.Field(s.name)
		}
	}
	return errPath.Err()
}
