package protobufgo

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// Load returns a function that fills a value from Protobuf bytes. The value is a message
// of the prototype's type, or a plain struct whose tags give the same field numbers. A
// plain struct is copied from a decoded message, so only protobuf-go parses the bytes.
func Load(prototype proto.Message) func(source []byte, v any) error {
	return func(source []byte, v any) error {
		if m, generated := v.(proto.Message); generated {
			return proto.Unmarshal(source, m)
		}
		m := prototype.ProtoReflect().New()
		err := proto.Unmarshal(source, m.Interface())
		if err == nil {
			structFromProto(m, reflect.ValueOf(v).Elem())
		}
		return err
	}
}

// Show returns a function that renders a value as JSON. It takes the same types as [Load].
func Show(prototype proto.Message) func(v any) ([]byte, error) {
	return func(v any) ([]byte, error) {
		m, generated := v.(proto.Message)
		if !generated {
			m = prototype.ProtoReflect().New().Interface()
			structToProto(m.ProtoReflect(), reflect.ValueOf(v).Elem())
		}
		text, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(m)
		if err != nil {
			return nil, err
		}
		var compact bytes.Buffer // protojson's white space differs from program to program
		err = json.Compact(&compact, text)
		return compact.Bytes(), err
	}
}

// RejectUnknown returns an error if a message has unknown fields, which its JSON would not show.
func RejectUnknown(v any) error {
	whole := v.(proto.Message)
	data, err := proto.Marshal(whole)
	if err != nil {
		return err
	}
	known := whole.ProtoReflect().New().Interface()
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, known); err != nil {
		return err
	}
	if proto.Size(known) != len(data) {
		return errors.New("the message has fields that its .proto file does not")
	}
	return nil
}
