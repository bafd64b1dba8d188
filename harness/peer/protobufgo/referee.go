package protobufgo

import (
	"errors"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/harness/codec"
)

// Referee returns the referee for messages of the prototype's type, and for plain
// structs whose tags give the same field numbers. It copies those to and from
// such a message, so every byte is protobuf-go's.
func Referee(prototype proto.Message) *codec.Referee {
	fresh := func() proto.Message { return prototype.ProtoReflect().New().Interface() }
	return &codec.Referee{
		Marshal: func(v any) (data []byte, err error) {
			defer recoverMisfit(&err)
			m, generated := v.(proto.Message)
			if !generated {
				m = fresh()
				putStruct(m.ProtoReflect(), reflect.ValueOf(v).Elem())
			}
			return proto.MarshalOptions{Deterministic: true}.Marshal(m)
		},
		Unmarshal: func(data []byte, v any) (err error) {
			defer recoverMisfit(&err)
			if m, generated := v.(proto.Message); generated {
				return proto.Unmarshal(data, m)
			}
			m := fresh()
			if err = proto.Unmarshal(data, m); err == nil {
				getStruct(m.ProtoReflect(), reflect.ValueOf(v).Elem())
			}
			return err
		},
		Meaning: func(data []byte) ([]byte, error) { return meaning(data, fresh(), fresh()) },
	}
}

// recoverMisfit reports a struct that does not match its message. Both kinds of
// reflection say so by a panic.
func recoverMisfit(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the referee cannot match the struct to its message: %v", cause)
	}
}

// meaning refuses unknown fields, which JSON would not show.
func meaning(data []byte, whole, known proto.Message) ([]byte, error) {
	if err := proto.Unmarshal(data, whole); err != nil {
		return nil, err
	}
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, known); err != nil {
		return nil, err
	}
	if proto.Size(whole) != proto.Size(known) {
		return nil, errors.New("the message has fields that its .proto file does not")
	}
	return protojson.MarshalOptions{UseProtoNames: true}.Marshal(whole)
}
