package proto_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// toDynamic returns the message that the manual makes of v, or the reason why v
// cannot be written.
func (m *model) toDynamic(v reflect.Value) (pb.Message, error) {
	var p putter
	message := dynamicpb.NewMessage(m.message)
	p.message(message, v, marks{})
	return message, p.err
}

// A putter copies Go values into messages.
type putter struct{ err error }

func numbered(m protoreflect.Message, number protoreflect.FieldNumber) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByNumber(number)
}

func (p *putter) message(m protoreflect.Message, v reflect.Value, k marks) {
	switch formOf(v.Type()) {
	case timeForm:
		t := v.Interface().(time.Time)
		if year := t.UTC().Year(); year < 1 || year > 9999 {
			p.err = fmt.Errorf("the year %d", year)
		}
		putSeconds(m, t.Unix(), int64(t.Nanosecond()))
	case durationForm:
		putSeconds(m, v.Int()/1e9, v.Int()%1e9)
	case openForm, numberForm:
		if form := formOf(v.Type()); form == openForm || !v.IsZero() {
			p.open(m, v.Interface())
		}
	case structForm:
		p.members(m, v)
	case listForm, mapForm:
		m.Set(numbered(m, 2), protoreflect.ValueOf(v.IsNil()))
		fallthrough
	default:
		p.field(m, numbered(m, 1), v, k)
	}
}

func putSeconds(m protoreflect.Message, seconds, nanos int64) {
	m.Set(numbered(m, 1), protoreflect.ValueOf(seconds))
	m.Set(numbered(m, 2), protoreflect.ValueOf(int32(nanos)))
}

func (p *putter) members(m protoreflect.Message, v reflect.Value) {
	chosen := map[string]bool{}
	for _, member := range membersOf(v.Type()) {
		value := v.FieldByIndex(member.index)
		if member.oneof != "" && !value.IsNil() {
			if chosen[member.oneof] {
				p.err = fmt.Errorf("two members of the oneof %s", member.oneof)
			}
			chosen[member.oneof] = true
		}
		if member.number == 0 {
			m.SetUnknown(value.Bytes())
		} else {
			p.field(m, numbered(m, member.number), value, member.marks)
		}
	}
}

func (p *putter) open(m protoreflect.Message, held any) {
	var number protoreflect.FieldNumber
	switch held.(type) {
	case nil:
		return
	case bool:
		number = 1
	case string:
		number = 2
	case float32, float64:
		number = 3
	case int, int8, int16, int32, int64:
		number = 4
	case uint, uint8, uint16, uint32, uint64:
		number = 5
	case json.Number:
		m.Set(numbered(m, 6), protoreflect.ValueOf(fmt.Sprint(held)))
		return
	case []byte:
		number = 7
	case []any:
		number = 8
	case map[string]any:
		number = 9
	default:
		p.err = fmt.Errorf("a %T in an open value", held)
		return
	}
	field := numbered(m, number)
	m.Set(field, p.value(field, m.NewField(field), reflect.ValueOf(held), marks{}))
}

func (p *putter) field(m protoreflect.Message, d protoreflect.FieldDescriptor, v reflect.Value, k marks) {
	value := m.NewField(d)
	switch form := formOf(v.Type()); form {
	case listForm:
		for i := range v.Len() {
			value.List().Append(p.element(d, value.List().NewElement(), v.Index(i), k))
		}
	case mapForm:
		for key, element := range v.Seq2() {
			value.Map().Set(scalarOf(d.MapKey(), key).MapKey(), p.element(d.MapValue(), value.Map().NewValue(), element, k))
		}
	case generatedForm:
		if v.IsNil() {
			return
		}
		p.element(d, value, v, marks{})
	case nullableForm:
		switch {
		case v.Kind() == reflect.Pointer && !v.IsNil():
			value = p.value(d, value, v.Elem(), k)
		case v.Kind() == reflect.Struct && v.FieldByName("Valid").Bool():
			value = p.value(d, value, v.Field(0), k)
		default:
			return
		}
	case timeForm:
		if v.Interface().(time.Time).IsZero() {
			return
		}
		p.value(d, value, v, k)
	default:
		value = p.value(d, value, v, k)
		if form != scalarForm && pb.Size(value.Message().Interface()) == 0 || v.Kind() == reflect.Array && v.IsZero() {
			return
		}
	}
	m.Set(d, value)
}

func (p *putter) element(d protoreflect.FieldDescriptor, empty protoreflect.Value, v reflect.Value, k marks) protoreflect.Value {
	switch {
	case !bare(v.Type(), k):
		return p.value(d, empty, v, k)
	case v.IsNil():
		p.err = fmt.Errorf("a nil %v in a slice or map", v.Type())
	case formOf(v.Type()) == generatedForm:
		if err := convertOpen(empty.Message().Interface(), v.Interface().(pb.Message)); err != nil {
			p.err = err
		}
	default:
		p.message(empty.Message(), v.Elem(), k)
	}
	return empty
}

// convertOpen copies a message into one of the same fields but another descriptor.
func convertOpen(to, from pb.Message) error {
	data, err := pb.Marshal(from)
	if err != nil {
		return err
	}
	return pb.Unmarshal(data, to)
}

func (p *putter) value(d protoreflect.FieldDescriptor, empty protoreflect.Value, v reflect.Value, k marks) protoreflect.Value {
	if formOf(v.Type()) == scalarForm {
		return scalarOf(d, v)
	}
	p.message(empty.Message(), v, k)
	return empty
}

// scalarOf converts v to the Go type that protoreflect wants for a field.
func scalarOf(d protoreflect.FieldDescriptor, v reflect.Value) protoreflect.Value {
	if d.Kind() == protoreflect.BytesKind {
		data := make([]byte, v.Len())
		for i := range data {
			data[i] = byte(v.Index(i).Uint())
		}
		return protoreflect.ValueOf(data)
	}
	like := dynamicpb.NewMessage(d.ContainingMessage()).NewField(d)
	if d.IsList() {
		like = like.List().NewElement()
	}
	return protoreflect.ValueOf(v.Convert(reflect.TypeOf(like.Interface())).Interface())
}
