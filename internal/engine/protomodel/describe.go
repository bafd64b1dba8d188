package protomodel

import (
	"reflect"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

var bytesType = reflect.TypeFor[[]byte]()

// describe takes the meaning of t from its descriptor, and from its tags only which Go
// field has which number.
func describe(t reflect.Type) *Message {
	if !typeinfo.IsMessage(t) || t.NumField() == 0 || t.Field(0).Name != "state" {
		return nil
	}
	sample, isMessage := reflect.TypeAssert[proto.Message](reflect.New(t))
	unknown, _ := t.FieldByName("unknownFields")
	if !isMessage || unknown.Type != bytesType {
		return nil
	}
	m := &Message{Type: mem.TypeOf(t), Descriptor: sample.ProtoReflect().Descriptor(), Unknown: unknown.Offset}
	if m.Descriptor == nil || !m.findExtensions() {
		return nil
	}
	slots, opaque := goFields(t), typeinfo.IsOpaque(t)
	for i := range m.Descriptor.Fields().Len() {
		f := &Field{Descriptor: m.Descriptor.Fields().Get(i)}
		sf, ok := slots[slotOf(f.Descriptor)]
		if !ok || !m.describeField(f, sf, opaque) || opaque && (isLazy(f.Descriptor) || !m.probe(f)) {
			return nil
		}
		m.Fields = append(m.Fields, f)
	}
	return m
}

func (m *Message) findExtensions() bool {
	if m.Descriptor.ExtensionRanges().Len() == 0 {
		return true
	}
	sf, ok := m.Type.Reflect.FieldByName("extensionFields")
	if !ok || sf.Type.Kind() != reflect.Map || sf.Type.Key() != reflect.TypeFor[int32]() {
		return false
	}
	if set, knows := m.Descriptor.(interface{ IsMessageSet() bool }); !knows || set.IsMessageSet() {
		return false
	}
	m.Extensions, m.ExtensionsOffset = mem.TypeOf(sf.Type), sf.Offset
	return true
}

// isLazy is also true if the descriptor does not tell.
func isLazy(fd protoreflect.FieldDescriptor) bool {
	lazy, knows := fd.(interface{ IsLazy() bool })
	return !knows || lazy.IsLazy()
}

// goFields returns the fields of a generated struct by number, and its oneofs by name.
func goFields(t reflect.Type) map[string]reflect.StructField {
	slots := map[string]reflect.StructField{}
	for sf := range t.Fields() {
		if _, number, ok := tagform.CutLong(sf.Tag.Get("protobuf")); ok {
			slots[number] = sf
		} else if name := sf.Tag.Get("protobuf_oneof"); name != "" {
			slots[name] = sf
		}
	}
	return slots
}

func slotOf(fd protoreflect.FieldDescriptor) string {
	if inOneof(fd) {
		return string(fd.ContainingOneof().Name())
	}
	return strconv.Itoa(int(fd.Number()))
}

func inOneof(fd protoreflect.FieldDescriptor) bool {
	return fd.ContainingOneof() != nil && !fd.ContainingOneof().IsSynthetic()
}

func (m *Message) describeField(f *Field, sf reflect.StructField, opaque bool) (ok bool) {
	fd, t := f.Descriptor, sf.Type
	f.Offset, f.Holder = sf.Offset, mem.TypeOf(t)
	switch {
	case inOneof(fd):
		if f.Label, ok = Boxed, m.findVariant(f); ok {
			t = f.Box.Reflect.Field(0).Type
		}
	case fd.IsMap():
		if f.Label = Mapped; t.Kind() == reflect.Map {
			f.Key, ok = describeValue(fd.MapKey(), t.Key())
			fd, t = fd.MapValue(), t.Elem()
		}
	case fd.IsList():
		if opaque && fd.Message() != nil && t.Kind() == reflect.Pointer {
			t = t.Elem()
			f.List = mem.TypeOf(t)
		}
		if f.Label = Repeated; t.Kind() == reflect.Slice {
			t, ok = t.Elem(), true
		}
	case !fd.HasPresence():
		ok = true
	case opaque && fd.Message() == nil:
		f.Label, ok = Flagged, true
	default:
		f.Label, ok = Optional, true
	}
	if !ok {
		return false
	}
	f.Value, ok = describeValue(fd, t)
	needsPointer := fd.Message() != nil || f.Label == Optional && fd.Kind() != protoreflect.BytesKind ||
		f.Label == Flagged && fd.Kind() == protoreflect.StringKind
	return ok && f.Value.Pointer == needsPointer
}

func describeValue(fd protoreflect.FieldDescriptor, t reflect.Type) (v Value, ok bool) {
	v = Value{Descriptor: fd, Pointer: t.Kind() == reflect.Pointer}
	t = typeinfo.Indirect(t)
	v.Type = mem.TypeOf(t)
	switch fd.Kind() {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return v, t.Kind() == reflect.Struct
	case protoreflect.BytesKind:
		return v, t == bytesType
	case protoreflect.EnumKind:
		return v, t.Kind() == reflect.Int32
	}
	want, _ := prototag.GoKind(fd.Kind())
	return v, t.Kind() == want
}
