package msgpack

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

var (
	errorType  = reflect.TypeFor[error]()
	extType    = reflect.TypeFor[Ext]()
	numberType = reflect.TypeFor[json.Number]()
	rawType    = reflect.TypeFor[RawMessage]()
	timeType   = reflect.TypeFor[time.Time]()

	jsonMarshalerType   = reflect.TypeFor[json.Marshaler]()
	jsonUnmarshalerType = reflect.TypeFor[json.Unmarshaler]()
)

// A method is one way for a type to write or read itself.
type method struct {
	name   string
	family family // of the header around its bytes; neverUsed if they are a whole value
	iface  reflect.Type
	lookup typeinfo.Method

	marshal   func(pointer any) ([]byte, error)
	unmarshal func(pointer any, data []byte) error
}

func marshalMethod[I any](name string, lookup typeinfo.Method, f family, call func(I) ([]byte, error)) *method {
	marshal := func(p any) ([]byte, error) { return call(p.(I)) }
	return &method{name: name, family: f, iface: reflect.TypeFor[I](), lookup: lookup, marshal: marshal}
}

func unmarshalMethod[I any](name string, lookup typeinfo.Method, f family, call func(I, []byte) error) *method {
	unmarshal := func(p any, data []byte) error { return call(p.(I), data) }
	return &method{name: name, family: f, iface: reflect.TypeFor[I](), lookup: lookup, unmarshal: unmarshal}
}

// The methods, in order of preference.
var (
	marshalMethods = []*method{
		marshalMethod("MarshalMsgpack", typeinfo.MarshalMsgpack, neverUsed, Marshaler.MarshalMsgpack),
		marshalMethod("MarshalBinary", typeinfo.MarshalBinary, binFamily, encoding.BinaryMarshaler.MarshalBinary),
		marshalMethod("MarshalText", typeinfo.MarshalText, strFamily, encoding.TextMarshaler.MarshalText),
	}
	unmarshalMethods = []*method{
		unmarshalMethod("UnmarshalMsgpack", typeinfo.UnmarshalMsgpack, neverUsed, Unmarshaler.UnmarshalMsgpack),
		unmarshalMethod("UnmarshalBinary", typeinfo.UnmarshalBinary, binFamily, encoding.BinaryUnmarshaler.UnmarshalBinary),
		unmarshalMethod("UnmarshalText", typeinfo.UnmarshalText, strFamily, encoding.TextUnmarshaler.UnmarshalText),
	}
)

// A methodError makes its text only on request. Methods that call the codec
// again nest their errors, and each level would repeat all the text below it.
type methodError struct {
	method string
	err    error
}

func (e *methodError) Error() string { return e.method + ": " + e.err.Error() }
func (e *methodError) Unwrap() error { return e.err }

// findMethod returns the first of the methods that *t has, or nil. Pointers
// and interfaces have none: their values are asked instead.
func findMethod(t reflect.Type, methods []*method) *method {
	for _, m := range methods {
		if reflect.PointerTo(t).Implements(m.iface) {
			return m
		}
	}
	return nil
}

// refusal returns why a type whose preferred method is m is not supported, or "".
func refusal(t reflect.Type, m *method) string {
	pointer := reflect.PointerTo(t)
	if pointer.NumMethod() == 0 || m != nil && m.family == neverUsed {
		return ""
	}
	const reason = "its %s method needs vmihailenco/msgpack: give it MarshalMsgpack and UnmarshalMsgpack too"
	if _, ok := pointer.MethodByName("EncodeMsgpack"); ok {
		return fmt.Sprintf(reason, "EncodeMsgpack")
	}
	if _, ok := pointer.MethodByName("DecodeMsgpack"); ok {
		return fmt.Sprintf(reason, "DecodeMsgpack")
	}
	return ""
}

func hasMethods(t reflect.Type) bool {
	return findMethod(t, marshalMethods) != nil || findMethod(t, unmarshalMethods) != nil || refusal(t, nil) != ""
}

// exposed reports whether a user's method may get an address within a t.
func exposed(t reflect.Type) bool {
	return typeinfo.Holds(t, func(t reflect.Type) bool {
		return t != timeType && (hasMethods(t) || t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface && typeinfo.HasIsZero(t))
	})
}

func hasOwnUnmarshalJSON(t reflect.Type) bool {
	return t != timeType && reflect.PointerTo(t).Implements(jsonUnmarshalerType)
}

// emptyMeansNull returns a test of whether the zero t has no bytes by MarshalBinary, which
// UnmarshalBinary then refuses, as with uuid.NullUUID. It runs them only when first asked.
func emptyMeansNull(t reflect.Type) func() bool {
	return sync.OnceValue(func() (null bool) {
		defer func() { _ = recover() }() // the type may not expect either call
		zero := reflect.New(t).Interface()
		data, err := zero.(encoding.BinaryMarshaler).MarshalBinary()
		reader, ok := zero.(encoding.BinaryUnmarshaler)
		null = ok && err == nil && len(data) == 0
		return null && reader.UnmarshalBinary(data) != nil
	})
}

// An extension is a user's type that is written under a number.
type extension struct {
	number             int8
	typ                *mem.Type
	asPointer          bool // in an interface
	marshal, unmarshal *method
}

type extensions []*extension

func newExtensions(samples map[int8]any) (all extensions, err error) {
	for number, sample := range samples {
		if number < 0 || sample == nil {
			return nil, fmt.Errorf("msgpack: Config.Extensions has %T at %d, want a value at a number from 0 to 127", sample, number)
		}
		t := typeinfo.Indirect(reflect.TypeOf(sample))
		x := &extension{
			number: number, typ: mem.TypeOf(t), asPointer: t != reflect.TypeOf(sample),
			marshal: findMethod(t, marshalMethods[:2]), unmarshal: findMethod(t, unmarshalMethods[:2]),
		}
		switch other := all.ofType(t); {
		case x.marshal == nil || x.unmarshal == nil:
			return nil, fmt.Errorf("msgpack: Config.Extensions has %v, which needs MarshalMsgpack and UnmarshalMsgpack, or the binary methods", t)
		case other != nil:
			return nil, fmt.Errorf("msgpack: Config.Extensions has %v at both %d and %d", t, min(number, other.number), max(number, other.number))
		}
		all = append(all, x)
	}
	return all, nil
}

func (all extensions) ofType(t reflect.Type) *extension {
	for _, x := range all {
		if x.typ.Reflect == t {
			return x
		}
	}
	return nil
}

func (all extensions) numbered(number int8) *extension {
	for _, x := range all {
		if x.number == number {
			return x
		}
	}
	return nil
}
