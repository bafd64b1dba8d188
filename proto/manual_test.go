package proto_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/internal/prototest/protoc"
	"github.com/wirefit/wirefit/proto"
)

// A model is a second reading of the manual, for one plain type, and shares no
// code with the library. It checks the descriptor that Schema gives, and moves
// values between Go and dynamicpb. All bytes are left to protobuf-go.
type model struct {
	typ     reflect.Type
	schema  string
	message protoreflect.MessageDescriptor

	collections map[protoreflect.FullName]bool // the wrappers of slices and maps
}

func newModel(t reflect.Type) (*model, error) {
	switch formOf(t) { // these have no schema of ours
	case timeForm:
		return &model{typ: t, message: typeOf(&timestamppb.Timestamp{}).Descriptor()}, nil
	case durationForm:
		return &model{typ: t, message: typeOf(&durationpb.Duration{}).Descriptor()}, nil
	}
	schema, err := proto.Schema(reflect.New(t).Interface(), "model")
	if err != nil {
		return nil, fmt.Errorf("%v: %w", t, err)
	}
	m := &model{typ: t, schema: schema, collections: map[protoreflect.FullName]bool{}}
	file, err := protoc.Texts{"model.proto": schema}.Descriptor("model.proto")
	if err != nil {
		return nil, m.explain(err)
	}
	m.message = file.Messages().Get(0)
	checked := conformance{}
	err = checked.message(t, marks{}, m.message)
	for pair := range checked {
		m.collections[pair.message] = formOf(pair.typ) == listForm || formOf(pair.typ) == mapForm
	}
	return m, m.explain(err)
}

var models = map[reflect.Type]*model{}

func mustModel(t reflect.Type) *model {
	if models[t] == nil {
		m, err := newModel(t)
		if err != nil {
			panic(err)
		}
		models[t] = m
	}
	return models[t]
}

func (m *model) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\ntype: %.2000v\n%.3000s", err, m.typ, m.schema)
}

// marks are the words of a tag that reach into slices, maps and pointers.
type marks struct {
	encoding, keyEncoding string // "zigzag", "fixed" or empty
	nullable              bool
	unpacked              bool // of the field itself only
}

func (k marks) inner() marks { return marks{encoding: k.encoding, nullable: k.nullable} }

// A member is a field of a struct that is on the wire.
type member struct {
	marks
	typ    reflect.Type
	index  []int
	number protowire.Number // 0 for the field that keeps unknown fields
	oneof  string
}

func membersOf(t reflect.Type) (members []member) {
	for field := range t.Fields() {
		tag, tagged := field.Tag.Lookup("protobuf")
		switch {
		case tag == "-", !tagged && field.Tag.Get("json") == "-":
		case field.Anonymous && !tagged && field.Type.Kind() == reflect.Struct:
			for _, m := range membersOf(field.Type) {
				m.index = slices.Concat(field.Index, m.index)
				members = append(members, m)
			}
		case field.IsExported():
			members = append(members, parseMember(field))
		}
	}
	return members
}

func parseMember(field reflect.StructField) member {
	m := member{typ: field.Type, index: field.Index}
	words := strings.Split(field.Tag.Get("protobuf"), ",")
	for _, word := range words {
		if number, err := strconv.Atoi(word); err == nil {
			m.number = protowire.Number(number)
		} else if name, ok := strings.CutPrefix(word, "oneof="); ok {
			m.oneof = name
		}
	}
	m.encoding = encodingIn(field.Tag.Get("protobuf") + "," + field.Tag.Get("protobuf_val"))
	m.keyEncoding = encodingIn(field.Tag.Get("protobuf_key"))
	m.nullable = slices.Contains(words, "nullable")
	m.unpacked = slices.Contains(words, "rep") && !slices.Contains(words, "packed")
	return m
}

func encodingIn(tag string) string {
	for word := range strings.SplitSeq(tag, ",") {
		if word = strings.TrimRight(word, "3264"); word == "zigzag" || word == "fixed" {
			return word
		}
	}
	return ""
}

// A form is a row of the manual's table of types.
type form int

const (
	scalarForm form = iota
	timeForm
	durationForm
	openForm
	numberForm
	generatedForm
	structForm
	listForm
	mapForm
	nullableForm // a pointer, or one of database/sql's
)

func formOf(t reflect.Type) form {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return timeForm
	case t == reflect.TypeFor[time.Duration]():
		return durationForm
	case t == reflect.TypeFor[json.Number]():
		return numberForm
	case kind == reflect.Interface:
		return openForm
	case t.Implements(reflect.TypeFor[pb.Message]()):
		return generatedForm
	case kind == reflect.Pointer, t.PkgPath() == "database/sql":
		return nullableForm
	case kind == reflect.Struct:
		return structForm
	case kind == reflect.Map:
		return mapForm
	case kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return listForm
	}
	return scalarForm
}

// pointee returns what a type of nullableForm holds.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t.Field(0).Type
}

// bare reports whether t is a pointer that stands in a slice or map as the
// message that it points to, and so must not be nil.
func bare(t reflect.Type, k marks) bool {
	messages := []form{timeForm, durationForm, openForm, numberForm, structForm}
	return !k.nullable && t.Kind() == reflect.Pointer && slices.Contains(messages, formOf(t.Elem()))
}

// kindName returns the name in a .proto file of a type of scalarForm.
func kindName(t reflect.Type, encoding string) string {
	zero := reflect.Zero(t)
	if !zero.CanInt() && !zero.CanUint() {
		names := map[reflect.Kind]string{
			reflect.Bool: "bool", reflect.String: "string", reflect.Float32: "float", reflect.Float64: "double",
			reflect.Slice: "bytes", reflect.Array: "bytes",
		}
		return names[t.Kind()]
	}
	width := "32"
	if slices.Contains([]reflect.Kind{reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64}, t.Kind()) {
		width = "64"
	}
	if zero.CanUint() {
		return map[string]string{"": "uint", "fixed": "fixed"}[encoding] + width
	}
	return map[string]string{"": "int", "zigzag": "sint", "fixed": "sfixed"}[encoding] + width
}

// isEnum reports whether t is a named integer type that fits in int32.
func isEnum(t reflect.Type, encoding string) bool {
	small := []reflect.Kind{reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16}
	return t.PkgPath() != "" && encoding == "" && slices.Contains(small, t.Kind())
}
