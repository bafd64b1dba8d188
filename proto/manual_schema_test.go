package proto_test

import (
	"errors"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A conformance checks that descriptors say what the manual does of Go types.
// It holds the pairs that it has begun on, to end recursion.
type conformance map[conformed]bool

type conformed struct {
	typ     reflect.Type
	marks   marks
	message protoreflect.FullName
}

func expect(ok bool, d protoreflect.Descriptor, what any) error {
	if !ok {
		return fmt.Errorf("%s should be %v", d.FullName(), what)
	}
	return nil
}

// message checks the message that t is, or else the wrapper around it.
func (c conformance) message(t reflect.Type, k marks, d protoreflect.MessageDescriptor) error {
	key := conformed{t, k, d.FullName()}
	if c[key] {
		return nil
	}
	c[key] = true
	fields := d.Fields()
	switch formOf(t) {
	case timeForm:
		return expect(d.FullName() == "google.protobuf.Timestamp", d, "a Timestamp")
	case durationForm:
		return expect(d.FullName() == "google.protobuf.Duration", d, "a Duration")
	case openForm, numberForm:
		return c.open(d)
	case structForm:
		return c.members(t, d)
	case listForm, mapForm:
		if fields.Len() != 2 {
			return expect(false, d, "a wrapper of two fields")
		}
		return errors.Join(c.field(t, k, d, 1), c.field(reflect.TypeFor[bool](), marks{}, d, 2))
	}
	return errors.Join(expect(fields.Len() == 1, d, "a wrapper of one field"), c.field(t, k, d, 1))
}

func (c conformance) members(t reflect.Type, d protoreflect.MessageDescriptor) error {
	count, oneofs := 0, map[protoreflect.OneofDescriptor]string{nil: ""}
	names := map[string]bool{"": true}
	for _, m := range membersOf(t) {
		if m.number == 0 {
			continue
		}
		count++
		if err := c.field(m.typ, m.marks, d, m.number); err != nil {
			return err
		}
		field := d.Fields().ByNumber(m.number)
		oneof := field.ContainingOneof()
		if oneof != nil && oneof.IsSynthetic() {
			oneof = nil
		}
		if name, known := oneofs[oneof]; known && name != m.oneof || !known && names[m.oneof] {
			return expect(false, field, fmt.Sprintf("in the oneof %q", m.oneof))
		}
		oneofs[oneof], names[m.oneof] = m.oneof, true
	}
	return expect(d.Fields().Len() == count, d, fmt.Sprint("of ", count, " fields"))
}

// openKinds are the members of the message Value, in the order of their numbers.
var openKinds = []struct {
	typ reflect.Type
	marks
}{
	{typ: reflect.TypeFor[*bool]()},
	{typ: reflect.TypeFor[*string]()},
	{typ: reflect.TypeFor[*float64]()},
	{reflect.TypeFor[*int64](), marks{encoding: "zigzag"}},
	{typ: reflect.TypeFor[*uint64]()},
	{typ: reflect.TypeFor[*string]()},
	{typ: reflect.TypeFor[*[]byte]()},
	{typ: reflect.TypeFor[*[]any]()},
	{typ: reflect.TypeFor[*map[string]any]()},
}

func (c conformance) open(d protoreflect.MessageDescriptor) error {
	err := expect(d.Fields().Len() == len(openKinds) && d.Oneofs().Len() == 1, d, "one oneof of every kind")
	for i, kind := range openKinds {
		err = errors.Join(err, c.field(kind.typ, kind.marks, d, protoreflect.FieldNumber(i+1)))
	}
	return err
}

func (c conformance) field(t reflect.Type, k marks, parent protoreflect.MessageDescriptor, number protoreflect.FieldNumber) error {
	d := parent.Fields().ByNumber(number)
	if d == nil {
		return expect(false, parent, fmt.Sprint("with a field ", number))
	}
	switch form := formOf(t); {
	case d.IsList() != (form == listForm), d.IsMap() != (form == mapForm):
		return expect(false, d, t)
	case form == listForm:
		packable := formOf(t.Elem()) == scalarForm && d.Kind() != protoreflect.StringKind && d.Kind() != protoreflect.BytesKind
		return errors.Join(expect(d.IsPacked() == (packable && !k.unpacked), d, "packed otherwise"), c.element(t.Elem(), k.inner(), d))
	case form == mapForm:
		key := kindName(t.Key(), k.keyEncoding)
		return errors.Join(expect(d.MapKey().Kind().String() == key, d.MapKey(), key), c.element(t.Elem(), k.inner(), d.MapValue()))
	case form == generatedForm:
		return c.element(t, marks{}, d)
	case form == nullableForm:
		return errors.Join(expect(d.HasPresence(), d, "optional"), c.value(pointee(t), k, d))
	case form == scalarForm && d.HasPresence():
		return expect(false, d, "without presence")
	}
	return c.value(t, k, d)
}

func (c conformance) element(t reflect.Type, k marks, d protoreflect.FieldDescriptor) error {
	switch {
	case !bare(t, k):
		return c.value(t, k, d)
	case formOf(t) == generatedForm:
		name := reflect.Zero(t).Interface().(protoreflect.ProtoMessage).ProtoReflect().Descriptor().Name()
		return expect(d.Message() != nil && d.Message().Name() == name, d, name)
	}
	return c.value(t.Elem(), k, d)
}

func (c conformance) value(t reflect.Type, k marks, d protoreflect.FieldDescriptor) error {
	switch {
	case formOf(t) != scalarForm && d.Message() == nil:
		return expect(false, d, "a message")
	case formOf(t) != scalarForm:
		return c.message(t, k, d.Message())
	case isEnum(t, k.encoding):
		return expect(d.Enum() != nil && !d.Enum().IsClosed(), d, "an open enum")
	}
	return expect(d.Kind().String() == kindName(t, k.encoding), d, kindName(t, k.encoding))
}
