//go:build go1.21

// Package recorder is compiled into the user's program, where it wraps the calls of JSON codecs.
//
// It takes the bytes that pass through a call and never encodes a value itself, so no method of the
// user's runs twice. It imports only the standard library, starts no goroutine, and keeps no file
// open. The build constraints allow generics in modules that declare an older Go.
package recorder

import (
	"io"
	"reflect"
)

// A Source gets at the bytes of one call. It may replace arguments. What it returns is always
// called afterwards, with no results if the call panicked.
type Source func(args []reflect.Value) (finish func(results []reflect.Value) []byte)

// Call returns a function that does what f does, and records the parameter at the index value.
func Call[F any](f F, codec string, value int, source Source) F {
	return wrap(f, func(call func([]reflect.Value) []reflect.Value, args []reflect.Value) (results []reflect.Value) {
		m := draw(args[value].Interface(), codec)
		if m == nil {
			return call(args)
		}
		finish, returned := source(args), false
		defer func() {
			if data := finish(results); returned && !failed(results) {
				m.save(data)
			}
		}()
		results = call(args)
		returned = true
		return results
	})
}

func wrap[F any](f F, around func(call func([]reflect.Value) []reflect.Value, args []reflect.Value) []reflect.Value) F {
	if spool.Folder == "" {
		return f
	}
	fn := reflect.ValueOf(f)
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value { return around(call, args) }).Interface().(F)
}

func failed(results []reflect.Value) bool {
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	return last.Kind() == reflect.Interface && !last.IsNil()
}

// Argument is the source of a function that is given the bytes or the string at index i.
func Argument(i int) Source {
	return func(args []reflect.Value) func([]reflect.Value) []byte {
		return func([]reflect.Value) []byte { return bytesOf(args[i]) }
	}
}

// Result is the source of a function that returns the bytes or the string. If it appends them to a
// parameter, prefix is the index of that, and otherwise negative.
func Result(prefix int) Source {
	return func(args []reflect.Value) func([]reflect.Value) []byte {
		return func(results []reflect.Value) []byte {
			if len(results) == 0 {
				return nil
			}
			data := bytesOf(results[0])
			if prefix >= 0 {
				data = data[min(args[prefix].Len(), len(data)):]
			}
			return data
		}
	}
}

// Stream is the source of a function that is given an [io.Reader] or an [io.Writer] at index i.
func Stream(i int) Source {
	return func(args []reflect.Value) func([]reflect.Value) []byte {
		t := insertTap(args, i)
		t.Begin(true)
		return func([]reflect.Value) []byte { return t.End() }
	}
}

// insertTap puts a tap in the place of a stream, unless that is nil.
func insertTap(args []reflect.Value, i int) *Tap {
	t := new(Tap)
	if stream := args[i].Interface(); stream != nil {
		t.Reader, _ = stream.(io.Reader)
		t.Writer, _ = stream.(io.Writer)
		args[i] = reflect.ValueOf(t)
	}
	return t
}

func bytesOf(v reflect.Value) []byte {
	if v.Kind() == reflect.String {
		return []byte(v.String())
	}
	return v.Bytes()
}
