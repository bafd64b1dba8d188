package enginetest

import "reflect"

// Walk calls change on all that v holds through exported fields, innermost
// first, and then on v, which must be settable and free of cycles. The keys of
// maps and the contents of interfaces are left out.
func Walk(v reflect.Value, change func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			Walk(v.Elem(), change)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			Walk(v.Index(i), change)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			changed := reflect.New(value.Type()).Elem()
			changed.Set(value)
			Walk(changed, change)
			v.SetMapIndex(key, changed)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				Walk(field, change)
			}
		}
	}
	change(v)
}

// FillEmbedded points the nil embedded pointers within v at zero values. An
// inlined struct has no value of its own on the wire to tell the two apart.
func FillEmbedded(v reflect.Value) {
	Walk(v, func(v reflect.Value) {
		if v.Kind() != reflect.Struct {
			return
		}
		for field, value := range v.Fields() {
			if field.Anonymous && value.Kind() == reflect.Pointer && value.IsNil() {
				value.Set(reflect.New(field.Type.Elem()))
				FillEmbedded(value.Elem())
			}
		}
	})
}
