package proto

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
)

// A Conversion lets a type be encoded as another. It is the same type in the packages
// json, msgpack and proto, so one list serves the Config of each.
type Conversion = conversion.Conversion

// Convert returns the Conversion by which a T is written as the C that to gives, and read
// as the T that from makes of a C. It overrides the methods of T and this package's own
// mapping of T. T must be a named type other than a pointer or an interface. The functions
// may be called concurrently, and may keep their argument.
//
// A field of type T means what one of type C would. A zero C is not written, so
// from also gets one for a field that is absent, and must accept it. Conversions do
// not reach into generated messages.
func Convert[T, C any](to func(T) (C, error), from func(C) (T, error)) Conversion {
	return conversion.New(to, from)
}

func refuseConversion(t reflect.Type) error {
	if isGenerated(t) {
		return errors.New("a generated message is written as its descriptor says")
	}
	return nil
}

// A rule applies in one of three places. On a field, the wire type decides the label too.
// On a value, which is behind a pointer or within a list or map, the wire type is a single
// value, in a wrapper if needed. On a root, it is the whole message.

// rule returns the conversion rule for t, or nil.
func (b *builder) rule(t reflect.Type) (*conversion.Rule, error) {
	if rule := b.conversions[t]; rule != nil {
		return rule, nil
	}
	if rule, err := b.conversions.ForKeys(t); rule != nil {
		return rule, err
	}
	return textKeys(t)
}

// isMessage is like the function, for the type that t is encoded as.
func (b *builder) isMessage(t reflect.Type) bool { return isMessage(b.conversions.WireType(t)) }

// root returns the message for the argument of a call.
func (b *builder) root(t reflect.Type) (*message, error) {
	rule, err := b.rule(t)
	if err != nil {
		return nil, &UnsupportedTypeError{Format: format, Type: t, Reason: err.Error()}
	} else if rule == nil {
		return b.message(t, options{})
	}
	m, wireType := &message{class: convertedClass, typ: rule.Type, rule: rule}, rule.WireType.Reflect
	if wireType.Kind() == reflect.Pointer && b.isMessage(wireType.Elem()) {
		wireType = wireType.Elem()
	}
	m.proxy, err = b.root(wireType)
	return m, err
}

// pointsTo reports whether a rule's wire type is a pointer to the message m, which may be nil.
func pointsTo(rule *conversion.Rule, m *message) bool { return m != nil && m.typ != rule.WireType }

// converted returns the value that build gives for the wire type, with the rule on it.
func converted(rule *conversion.Rule, build func(reflect.Type, options) (value, error), o options) (value, error) {
	v, err := build(rule.WireType.Reflect, o)
	v.typ, v.pointer, v.rule = rule.Type, false, rule
	return v, err
}

// asWireValue returns the value that v is encoded as.
func (v value) asWireValue() value {
	if v.rule == nil {
		return v
	}
	if v.typ, v.pointer = v.rule.WireType, pointsTo(v.rule, v.message); v.pointer {
		v.typ = v.message.typ
	}
	v.rule = nil
	return v
}

// standalone returns a copy of f at offset zero, for a wire value in a slot of its own.
func (f *field) standalone() *field {
	alone := *f
	alone.name, alone.offset, alone.flag.Offset, alone.rule = "", 0, f.flag.Offset-f.offset, nil
	return &alone
}
