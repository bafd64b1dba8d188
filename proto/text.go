package proto

import (
	stdencoding "encoding"
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A type that has text methods and no other mapping is a string. One that has another
// mapping keeps it, since stored messages depend on that.

// isText reports whether a value of type t is a string by its methods.
func isText(t reflect.Type) bool {
	if !hasTextMethods(t) {
		return false
	}
	switch t.Kind() {
	case reflect.Struct:
		numbered, unnumbered := countFields(t)
		return !isProxied(t) && !isGenerated(t) && numbered == 0 && (unnumbered > 0 || hasOnlyUnexported(t))
	case reflect.Array:
		return !typeinfo.IsBytes(t)
	}
	return t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}

func hasTextMethods(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	if !p.Implements(reflect.TypeFor[stdencoding.TextMarshaler]()) || !p.Implements(reflect.TypeFor[stdencoding.TextUnmarshaler]()) {
		return false
	}
	// The methods of an embedded field are used for t only if that field is all of t, and cannot be nil.
	nilable := func(sf reflect.StructField) bool {
		return sf.Type.Kind() == reflect.Pointer || sf.Type.Kind() == reflect.Interface
	}
	return !typeinfo.MarshalText.Misses(t, hidden) && typeinfo.HiddenStateBeside(t, typeinfo.MarshalText, new(builder).use) == nil &&
		!slices.ContainsFunc(typeinfo.UnmarshalText.Path(t), nilable)
}

// countFields returns how many fields of the struct t have a tag, and how many lack the one that they need.
func countFields(t reflect.Type) (numbered, unnumbered int) {
	for sf := range t.Fields() {
		switch _, tagged := sf.Tag.Lookup("protobuf"); {
		case hidden(sf):
		case tagged:
			numbered++
		case sf.Anonymous && promotesFields(sf.Type):
			with, without := countFields(sf.Type)
			numbered, unnumbered = numbered+with, unnumbered+without
		case sf.IsExported() || sf.Anonymous && sf.Type.Kind() == reflect.Pointer:
			unnumbered++
		}
	}
	return numbered, unnumbered
}

// methodText writes the text of the value at p, without a tag.
func (e *encoder) methodText(w *writer, p mem.Pointer, n int) int {
	text, err := marshalText(w.value.typ, p)
	if err != nil {
		return e.fail(err)
	}
	if w.value.utf8 && !e.measuring && !simd.ValidUTF8(mem.String(text)) {
		return e.fail(ErrInvalidUTF8)
	}
	return e.varint(e.copy(n, mem.String(text)), uint64(len(text))) // copied, since the method may use the memory again
}

func marshalText(t *mem.Type, p mem.Pointer) ([]byte, error) {
	text, err := t.Pointer(p).(stdencoding.TextMarshaler).MarshalText()
	if err != nil {
		return nil, fmt.Errorf("MarshalText of %v: %w", t.Reflect, err)
	}
	return text, nil
}

// methodText sets the value at p from src[from:to].
func (d *decoder) methodText(r *reader, p mem.Pointer, from, to int) int {
	if r.value.utf8 && !simd.ValidUTF8(d.src[from:to]) {
		return d.malformed(from, ErrInvalidUTF8)
	}
	if instead, ok := d.mayRun(to); !ok {
		return instead
	}
	if err := unmarshalText(r.typ, p, d.alloc.Argument(d.src, from, to)); err != nil {
		return d.typeError(from, "a string", r.typ, err)
	}
	return to
}

// unmarshalText gives the method a new value, since p may lie in pooled memory. Text that
// the method refuses is read as the zero value if the zero value writes that text, as a
// null UUID writes "null".
func unmarshalText(t *mem.Type, p mem.Pointer, text []byte) error {
	fresh := reflect.New(t.Reflect)
	if err := fresh.Interface().(stdencoding.TextUnmarshaler).UnmarshalText(text); err != nil {
		if !isTextOfZero(t, text) {
			return fmt.Errorf("UnmarshalText: %w", err)
		}
		fresh.Elem().SetZero()
	}
	t.Value(p).Set(fresh.Elem())
	return nil
}

func isTextOfZero(t *mem.Type, text []byte) bool {
	defer func() { _ = recover() }() // the type may not expect to be zero
	zero, err := marshalText(t, t.New())
	return err == nil && string(zero) == string(text)
}

// textKeys returns the rule for a map whose keys Protobuf can hold only as their text, or nil.
func textKeys(t reflect.Type) (*conversion.Rule, error) {
	if t.Kind() != reflect.Map || isKeyKind(t.Key()) || !hasTextMethods(t.Key()) {
		return nil, nil
	}
	key := mem.TypeOf(t.Key())
	rule := conversion.NewRule(format, key, mem.TypeFor[string](),
		func(text, p mem.Pointer) error {
			b, err := marshalText(key, p)
			*mem.As[string](text) = string(b)
			return err
		},
		func(p, text mem.Pointer) error { return unmarshalText(key, p, []byte(*mem.As[string](text))) })
	return conversion.Set{t.Key(): rule}.ForKeys(t)
}
