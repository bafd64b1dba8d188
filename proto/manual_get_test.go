package proto_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// fromDynamic returns a pointer to the Go value that the manual makes of a
// message, and a reason if some part does not fit its type.
func (m *model) fromDynamic(message pb.Message) (reflect.Value, error) {
	var g getter
	p := reflect.New(m.typ)
	g.message(p.Elem(), message.ProtoReflect(), marks{})
	return p, g.err
}

// A getter copies messages into Go values that start as zero.
type getter struct{ err error }

func (g *getter) fit(fits bool, value any, t reflect.Type) {
	if !fits {
		g.err = fmt.Errorf("%v does not fit %v", value, t)
	}
}

func (g *getter) message(v reflect.Value, m protoreflect.Message, k marks) {
	switch form := formOf(v.Type()); form {
	case timeForm:
		seconds, nanos := m.Get(numbered(m, 1)).Int(), m.Get(numbered(m, 2)).Int()
		const year1, year10000 = -62135596800, 253402300800
		g.fit(seconds >= year1 && seconds < year10000 && nanos >= 0 && nanos < 1e9, m, v.Type())
		v.Set(reflect.ValueOf(time.Unix(seconds, nanos).UTC()))
	case durationForm:
		seconds, nanos := m.Get(numbered(m, 1)).Int(), m.Get(numbered(m, 2)).Int()
		total := big.NewInt(seconds)
		total.Mul(total, big.NewInt(1e9)).Add(total, big.NewInt(nanos))
		g.fit(total.IsInt64() && nanos > -1e9 && nanos < 1e9 && (seconds >= 0 && nanos >= 0 || seconds <= 0 && nanos <= 0), m, v.Type())
		v.SetInt(total.Int64())
	case openForm, numberForm:
		g.open(v, m)
	case structForm:
		for _, member := range membersOf(v.Type()) {
			if value := v.FieldByIndex(member.index); member.number == 0 {
				value.SetBytes(shortTags(m.GetUnknown()))
			} else {
				g.field(value, m, numbered(m, member.number), member.marks)
			}
		}
	default:
		g.field(v, m, numbered(m, 1), k)
		if form == listForm && v.IsNil() && !m.Get(numbered(m, 2)).Bool() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		} else if form == mapForm && v.IsNil() && !m.Get(numbered(m, 2)).Bool() {
			v.Set(reflect.MakeMap(v.Type()))
		}
	}
}

// shortTags takes the padding out of the tags of unknown fields, as generated
// messages do and dynamicpb does not.
func shortTags(unknown []byte) (out []byte) {
	for len(unknown) > 0 {
		number, wire, size := protowire.ConsumeField(unknown)
		_, _, tagSize := protowire.ConsumeTag(unknown)
		out = append(protowire.AppendTag(out, number, wire), unknown[tagSize:size]...)
		unknown = unknown[size:]
	}
	return out
}

func (g *getter) open(v reflect.Value, m protoreflect.Message) {
	field := m.WhichOneof(m.Descriptor().Oneofs().Get(0))
	if field == nil {
		return
	}
	held := reflect.New(openKinds[field.Number()-1].typ.Elem()).Elem()
	g.value(held, m.Get(field), marks{})
	if field.Number() == 6 {
		held = reflect.ValueOf(json.Number(held.String()))
	}
	if formOf(v.Type()) == openForm {
		v.Set(held)
		return
	}
	text, err := json.Marshal(held.Interface())
	if field.Number() == 6 {
		text, err = []byte(held.String()), nil
	}
	g.fit(field.Number() >= 3 && field.Number() <= 6 && err == nil, held, v.Type())
	v.SetString(string(text))
}

func (g *getter) field(v reflect.Value, m protoreflect.Message, d protoreflect.FieldDescriptor, k marks) {
	if !m.Has(d) {
		return
	}
	t, value := v.Type(), m.Get(d)
	switch formOf(t) {
	case listForm:
		v.Set(reflect.MakeSlice(t, value.List().Len(), value.List().Len()))
		for i := range v.Len() {
			g.element(v.Index(i), value.List().Get(i), k)
		}
	case mapForm:
		v.Set(reflect.MakeMap(t))
		for key, entry := range value.Map().Range {
			goKey, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			g.value(goKey, key.Value(), marks{})
			g.element(element, entry, k)
			v.SetMapIndex(goKey, element)
		}
	case generatedForm:
		g.element(v, value, marks{})
	case nullableForm:
		if t.Kind() == reflect.Pointer {
			v.Set(reflect.New(t.Elem()))
			g.value(v.Elem(), value, k)
		} else {
			v.FieldByName("Valid").SetBool(true)
			g.value(v.Field(0), value, k)
		}
	default:
		g.value(v, value, k)
	}
}

func (g *getter) element(v reflect.Value, value protoreflect.Value, k marks) {
	if !bare(v.Type(), k) {
		g.value(v, value, k)
		return
	}
	v.Set(reflect.New(v.Type().Elem()))
	if generated, ok := reflect.TypeAssert[pb.Message](v); !ok {
		g.message(v.Elem(), value.Message(), k)
	} else if err := convertOpen(generated, value.Message().Interface()); err != nil {
		g.err = err
	}
}

func (g *getter) value(v reflect.Value, value protoreflect.Value, k marks) {
	if formOf(v.Type()) != scalarForm {
		g.message(v, value.Message(), k)
		return
	}
	from := reflect.ValueOf(value.Interface())
	switch v.Kind() {
	case reflect.Array:
		g.fit(from.Len() == v.Len() || from.Len() == 0, from, v.Type())
		copy(v.Bytes(), value.Bytes())
	case reflect.Slice:
		v.SetBytes(append([]byte{}, value.Bytes()...))
	default:
		v.Set(from.Convert(v.Type()))
		g.fit(from.CanFloat() || v.Convert(from.Type()).Equal(from), from, v.Type())
	}
}
