package proto

import (
	"reflect"
	"strconv"
	"strings"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// isGenerated reports whether a generator made t a message. A struct that has the methods
// only from one that it embeds is a plain one, and so is one with a tag in the short form.
func isGenerated(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || !hasMessageMethods(t) && !isSelfCoder(t) {
		return false
	}
	for sf := range t.Fields() {
		if tagform.IsShort(sf.Tag.Get("protobuf")) {
			return false
		}
	}
	return true
}

// hasMessageMethods reports whether protobuf-go takes a *t for a message, by methods of t itself
// and not of an embedded type.
func hasMessageMethods(t reflect.Type) bool {
	switch p := reflect.PointerTo(t); {
	case p.Implements(reflect.TypeFor[protobuf.Message]()):
		return typeinfo.ProtoReflect.DeclaredOn(t)
	case p.Implements(reflect.TypeFor[protoadapt.MessageV1]()):
		return typeinfo.ProtoMessage.DeclaredOn(t) && typeinfo.Marshal.On(t) == typeinfo.Marshal.DeclaredOn(t)
	}
	return false
}

// generated takes the meaning of m from its descriptor, and from its tags only
// which Go field has which number. A struct with an unexpected layout is left to protobuf-go.
func (b *builder) generated(m *message, t reflect.Type) {
	sample := reflect.New(t)
	if hasMessageMethods(t) {
		m.descriptor = asMessage(sample.Interface()).ProtoReflect().Descriptor()
	}
	if m.selfCoded = isSelfCoder(t); m.selfCoded {
		m.class = foreignClass
	} else if !b.openStruct(m, sample) {
		m.class, m.fields, m.unknown, m.mayRequire = foreignClass, nil, nil, true
	}
}

func (b *builder) openStruct(m *message, sample reflect.Value) bool {
	t := m.typ.Reflect
	unknown, ok := t.FieldByName("unknownFields")
	if !ok || unknown.Type != reflect.TypeFor[[]byte]() || m.descriptor == nil || m.descriptor.ExtensionRanges().Len() > 0 ||
		t.Field(0).Name != "state" || strings.HasPrefix(t.Field(0).Tag.Get("protogen"), "opaque.") {
		return false
	}
	m.unknown = &unknown.Offset
	slots, oneofs := goFields(t), map[int]*oneof{}
	for i := range m.descriptor.Fields().Len() {
		fd := m.descriptor.Fields().Get(i)
		if lazy, ok := fd.(interface{ IsLazy() bool }); ok && lazy.IsLazy() {
			return false
		}
		f := &field{name: string(fd.Name()), number: fd.Number(), required: fd.Cardinality() == protoreflect.Required}
		slot := strconv.Itoa(int(fd.Number()))
		if od := fd.ContainingOneof(); od != nil && !od.IsSynthetic() {
			if slot = string(od.Name()); oneofs[od.Index()] == nil {
				oneofs[od.Index()] = &oneof{name: slot, rank: od.Index()}
			}
			f.oneof = oneofs[od.Index()]
			f.oneof.members = append(f.oneof.members, f)
		}
		sf, ok := slots[slot]
		if !ok || !b.generatedField(f, fd, sf, sample) {
			return false
		}
		m.fields, m.mayRequire = append(m.fields, f), m.mayRequire || f.required
	}
	return true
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

func (b *builder) generatedField(f *field, fd protoreflect.FieldDescriptor, sf reflect.StructField, sample reflect.Value) (ok bool) {
	t := sf.Type
	f.offset, f.holder = sf.Offset, mem.TypeOf(t)
	switch {
	case f.oneof != nil:
		f.label = boxed
		t, ok = f.findVariant(fd, sample, sample.Elem().FieldByIndex(sf.Index))
	case fd.IsMap():
		if f.label = mapped; t.Kind() == reflect.Map {
			f.key, ok = b.generatedValue(fd.MapKey(), t.Key())
			fd, t = fd.MapValue(), t.Elem()
		}
	case fd.IsList():
		if f.label, f.packed = repeated, fd.IsPacked(); t.Kind() == reflect.Slice {
			t, ok = t.Elem(), true
		}
	default:
		if ok = true; fd.HasPresence() {
			f.label = optional
		}
	}
	if !ok {
		return false
	}
	f.value, ok = b.generatedValue(fd, t)
	needsPointer := fd.Message() != nil || f.label == optional && fd.Kind() != protoreflect.BytesKind
	return ok && f.value.pointer == needsPointer
}

// findVariant sets a member of a oneof to see which type then holds it, and
// returns the type of the value within that.
func (f *field) findVariant(fd protoreflect.FieldDescriptor, sample, holder reflect.Value) (reflect.Type, bool) {
	m := asMessage(sample.Interface()).ProtoReflect()
	m.Set(fd, m.NewField(fd))
	if holder.Kind() != reflect.Interface || holder.Elem().Kind() != reflect.Pointer {
		return nil, false
	}
	box := holder.Elem().Type().Elem()
	if box.Kind() != reflect.Struct || box.NumField() != 1 {
		return nil, false
	}
	f.variant = variant{word: (*mem.Interface)(holder.Addr().UnsafePointer()).Type, box: mem.TypeOf(box)}
	return box.Field(0).Type, true
}

func (b *builder) generatedValue(fd protoreflect.FieldDescriptor, t reflect.Type) (v value, ok bool) {
	v = value{kind: fd.Kind(), pointer: t.Kind() == reflect.Pointer, nilIsZero: true, utf8: enforcesUTF8(fd)}
	t = typeinfo.Indirect(t)
	v.typ = mem.TypeOf(t)
	switch v.kind {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		if !isGenerated(t) {
			return v, false
		}
		v.message, _ = b.message(t, options{}) // a generated message has no errors
		return v, true
	case protoreflect.BytesKind:
		return v, t == reflect.TypeFor[[]byte]()
	case protoreflect.EnumKind:
		return v, t.Kind() == reflect.Int32
	}
	_, encoding := prototag.GoKind(v.kind)
	return v, v.kind == prototag.ProtoKind(t.Kind(), encoding)
}

func enforcesUTF8(fd protoreflect.FieldDescriptor) bool {
	if feature, ok := fd.(interface{ EnforceUTF8() bool }); ok && fd.Syntax() == protoreflect.Editions {
		return feature.EnforceUTF8()
	}
	return fd.Syntax() == protoreflect.Proto3
}
