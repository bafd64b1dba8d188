// Package message gives generated Protobuf messages their JSON, which is protojson.
package message

import (
	"fmt"
	"reflect"
	"regexp"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/estimate/protoshape"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
	"github.com/wirefit/wirefit/protojson"
)

// Is reports whether the JSON of a t is protojson. It is false if protojson would ignore
// the user's changes to the JSON of the message, or of one within it: a method or a tag of
// "-" may hide a secret. It is also false for types that only gogo/protobuf understands.
func Is(t reflect.Type) bool {
	is, ok := known.Load(t)
	if !ok {
		is = isPlain(t, map[reflect.Type]bool{})
		known.Store(t, is)
	}
	return is.(bool)
}

var (
	known sync.Map // reflect.Type to bool

	gogoOption = regexp.MustCompile(`,(customtype=|cast|embedded=|stdtime|stdduration|wktptr)`)
)

func isPlain(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t.PkgPath() == "google.golang.org/protobuf/types/known/structpb" && t.Kind() == reflect.Struct { // its methods call protojson
		return true
	}
	seen[t] = true
	older := t.Kind() == reflect.Struct && !typeinfo.ProtoReflect.On(t) && !typeinfo.Marshal.On(t) &&
		typeinfo.ProtoMessage.DeclaredOn(t) && reflect.PointerTo(t).Implements(reflect.TypeFor[protoadapt.MessageV1]())
	if !older && !typeinfo.IsMessage(t) || typeinfo.HasJSONMethods(t) || typeinfo.MarshalText.On(t) {
		return false
	}
	if typeinfo.IsOpaque(t) {
		return true
	}
	for sf := range t.Fields() {
		tag, ok := sf.Tag.Lookup("protobuf")
		if ok && (tag == "" || tag == "-" || tagform.IsShort(tag) || gogoOption.MatchString(tag) || sf.Tag.Get("json") == "-" || !holdsPlain(sf.Type, seen)) {
			return false
		}
	}
	m := of(reflect.New(t).Interface()).ProtoReflect()
	for i := range m.Descriptor().Fields().Len() {
		if fd := m.Descriptor().Fields().Get(i); fd.ContainingOneof() != nil && fd.Message() != nil {
			member := protoadapt.MessageV1Of(m.NewField(fd).Message().Interface())
			if !holdsPlain(reflect.TypeOf(member), seen) {
				return false
			}
		}
	}
	return true
}

func holdsPlain(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	inner := typeinfo.Indirect(t)
	return inner.Kind() != reflect.Struct || inner != t && isPlain(inner, seen)
}

// of returns a pointer as a message. [Is] must be true of the type that it points to.
func of(pointer any) proto.Message {
	if m, ok := pointer.(proto.Message); ok {
		return m
	}
	return protoadapt.MessageV2Of(pointer.(protoadapt.MessageV1))
}

// JSON is the [adapt.Delegate] for generated messages.
type JSON struct{}

// Takes includes a struct that embeds an opaque message, so as to refuse it.
func (JSON) Takes(t reflect.Type) bool { return Is(t) || embeddedOpaque(t) != nil }

// embeddedOpaque returns the error for a struct that would be written without the fields that it embeds.
func embeddedOpaque(t reflect.Type) error {
	if typeinfo.HasJSONMethods(t) {
		return nil
	}
	for sf := range t.Fields() {
		if tag := sf.Tag.Get("json"); sf.Anonymous && (tag == "" || tag[0] == ',') && typeinfo.IsOpaque(typeinfo.Indirect(sf.Type)) {
			return &fault.UnsupportedTypeError{
				Format: "json", Type: sf.Type, Field: fmt.Sprint(t, ".", sf.Name),
				Reason: "an opaque message has no fields to promote: name it in a json tag",
			}
		}
	}
	return nil
}

func refusal(pointer any) error {
	switch t := reflect.TypeOf(pointer).Elem(); {
	case !Is(t):
		return embeddedOpaque(t)
	case of(pointer).ProtoReflect().Descriptor() == nil:
		return &fault.UnsupportedTypeError{Format: "json", Type: t, Reason: "a dynamic message needs a descriptor"}
	}
	return nil
}

// Append implements [adapt.Delegate].
func (JSON) Append(dst []byte, pointer any) ([]byte, error) {
	if err := refusal(pointer); err != nil {
		return nil, err
	}
	return protojson.Append(dst, of(pointer))
}

// Unmarshal keeps what text does not mention, as JSON does in any other struct.
func (JSON) Unmarshal(call adapt.Call, text string, pointer any) error {
	if err := refusal(pointer); err != nil {
		return err
	}
	target := of(pointer)
	empty, descriptor := proto.Size(target) == 0, target.ProtoReflect().Descriptor()
	if empty && adapt.TryMessage(call, text, target) {
		return nil
	}
	if err := checkEnums(descriptor, text); err != nil {
		return err
	}
	if estimate.Worthwhile(call.Size, call.MaxMemory) {
		call.Alloc.Charge(estimate.JSON(protoshape.Of(descriptor), text))
	}
	data, options := mem.Bytes(text), protojson.UnmarshalOptions{DiscardUnknown: !call.DisallowUnknown}
	if empty {
		return options.Unmarshal(data, target)
	}
	body := target.ProtoReflect().New()
	options.AllowPartial = true
	if err := options.Unmarshal(data, body.Interface()); err != nil {
		return err
	}
	overlay(target.ProtoReflect(), body, data)
	return proto.CheckInitialized(target)
}
