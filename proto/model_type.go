package proto

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// field returns the label and the values of a plain field of type t.
func (b *builder) field(t reflect.Type, o options) (f *field, err error) {
	f = &field{holder: mem.TypeOf(t)}
	switch rule, refusal := b.rule(t); {
	case refusal != nil:
		err = refusal
	case rule != nil:
		f, err = b.field(rule.WireType.Reflect, o)
		f.rule = rule
	case t.Kind() == reflect.Pointer:
		f.label = optional
		f.value, err = b.value(t.Elem(), o)
		f.value.pointer = true
	case isSQLNull(t):
		f.label, f.flag = flagged, mem.Bit{Offset: t.Field(1).Offset, Mask: 1}
		f.value, err = b.value(t.Field(0).Type, o)
	case t.Kind() == reflect.Slice && !b.conversions.IsBytes(t):
		f.label = repeated
		f.value, err = b.element(t.Elem(), o)
		f.packed = err == nil && f.value.packable()
	case t.Kind() == reflect.Map:
		f.label = mapped
		if f.key, err = mapKey(t.Key(), o.KeyEncoding); err == nil {
			f.value, err = b.element(t.Elem(), options{Encoding: o.Encoding, Nullable: o.Nullable})
		}
	default:
		f.value, err = b.value(t, o)
	}
	return f, err
}

// element returns the value for what a slice or map holds.
func (b *builder) element(t reflect.Type, o options) (value, error) {
	if rule := b.conversions[t]; rule != nil && !b.conversions.Has(typeinfo.Indirect(rule.WireType.Reflect)) {
		return converted(rule, b.element, o)
	}
	if t.Kind() != reflect.Pointer || !b.isMessage(t.Elem()) || o.Nullable {
		return b.value(t, o)
	}
	v, err := b.value(t.Elem(), o)
	v.pointer = true
	return v, err
}

// value returns the single value for t, which is a wrapper message unless t is a
// scalar or a message.
func (b *builder) value(t reflect.Type, o options) (value, error) {
	if rule, err := b.rule(t); err != nil {
		return value{}, err
	} else if rule != nil {
		return converted(rule, b.value, o)
	}
	if isText(t) {
		v, err := scalar(reflect.TypeFor[string](), o.Encoding)
		v.typ, v.byText = mem.TypeOf(t), true
		return v, err
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Struct:
	case reflect.Slice, reflect.Array:
		if b.conversions.IsBytes(t) {
			return scalar(t, o.Encoding)
		} else if t.Kind() == reflect.Array {
			return value{}, errArray
		}
	default:
		if !isMessage(t) {
			return scalar(t, o.Encoding)
		}
	}
	if isMessage(t) && o.Encoding != prototag.Default {
		return value{}, fmt.Errorf("zigzag and fixed do not apply to %v", t)
	}
	m, err := b.message(t, o)
	return value{kind: protoreflect.MessageKind, typ: m.typ, message: m}, err
}

var errArray = errors.New("an array has no mapping unless it holds bytes: use a slice")

// wrapper makes m a message whose one field is a t.
func (b *builder) wrapper(m *message, t reflect.Type, o options) error {
	f, err := b.field(t, o)
	f.name, f.number = "value", 1
	m.name, m.fields = "", []*field{f}
	if f.label == repeated || f.label == mapped {
		m.class, f.name = collectionClass, "values"
	}
	return err
}

func isKeyKind(t reflect.Type) bool { return t.Kind() <= reflect.Uintptr || t.Kind() == reflect.String }

func mapKey(t reflect.Type, e prototag.Encoding) (value, error) {
	if !isKeyKind(t) {
		return value{}, fmt.Errorf("a map key must be a string, an integer or a bool, or have text methods, and %v is neither", t)
	}
	v, err := scalar(t, e)
	if v.kind == protoreflect.EnumKind {
		v.kind = protoreflect.Int32Kind
	}
	return v, err
}

func scalar(t reflect.Type, e prototag.Encoding) (value, error) {
	v := value{kind: prototag.ProtoKind(t.Kind(), e), typ: mem.TypeOf(t), utf8: true}
	switch isBytes := typeinfo.IsBytes(t); {
	case isBytes && e == prototag.Default:
		v.kind = protoreflect.BytesKind
	case !isBytes && prototag.ProtoKind(t.Kind(), prototag.Default) == 0:
		return v, fmt.Errorf("%v has no mapping to Protobuf", t)
	case v.kind == 0:
		return v, fmt.Errorf("%s does not apply to %v", e, t)
	case t.PkgPath() != "" && prototag.FitsEnum(t.Kind(), e):
		v.kind = protoreflect.EnumKind
	}
	return v, nil
}

// isSQLNull recognizes the sql.Null types by name, so that users need not link database/sql.
func isSQLNull(t reflect.Type) bool {
	return t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null") && t.Kind() == reflect.Struct &&
		t.NumField() == 2 && t.Field(1).Type.Kind() == reflect.Bool
}
