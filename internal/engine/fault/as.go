package fault

import "reflect"

// As implements the As method of an error type that several packages declare. Err
// must be a pointer to a struct. If target points to a variable for a type with the
// same name and fields, As stores err there and reports true.
func As(err error, target any) bool {
	variable, have := reflect.Indirect(reflect.ValueOf(target)), reflect.TypeOf(err)
	if variable.Kind() != reflect.Pointer || !variable.CanSet() {
		return false
	}
	want := variable.Type()
	if want.Elem().Name() != have.Elem().Name() || !have.ConvertibleTo(want) {
		return false
	}
	variable.Set(reflect.ValueOf(err).Convert(want))
	return true
}

// These three can reach users as they are: from httpcodec's checks, and from json,
// whose own UnsupportedTypeError is that of encoding/json.

// As matches the public types of this name.
func (e *LimitError) As(target any) bool { return As(e, target) }

// As matches the public types of this name.
func (e *UnsupportedTypeError) As(target any) bool { return As(e, target) }

// As matches the public types of this name.
func (e *UnsupportedValueError) As(target any) bool { return As(e, target) }
