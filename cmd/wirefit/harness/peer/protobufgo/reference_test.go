package protobufgo

import (
	"bytes"
	"database/sql"
	"reflect"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/typepb"
)

type (
	enum struct {
		Syntax  int32          `protobuf:"5"`
		Name    sql.NullString `protobuf:"1"`
		Values  []enumValue    `protobuf:"bytes,2,rep"`
		Context *sourceContext `protobuf:"4"`
	}
	enumValue struct {
		Number int `protobuf:"2"`
	}
	sourceContext struct {
		File string `protobuf:"1"`
	}
)

func TestPlainStructsAreCopiedByNumber(t *testing.T) {
	plain := enum{1, sql.NullString{String: "名", Valid: true}, []enumValue{{-1}, {}}, &sourceContext{}}
	message := &typepb.Enum{
		Syntax: typepb.Syntax_SYNTAX_PROTO3, Name: "名",
		Enumvalue: []*typepb.EnumValue{{Number: -1}, {}}, SourceContext: &sourcecontextpb.SourceContext{},
	}
	show := Show(new(typepb.Enum))
	want, err := show(message)
	if got, _ := show(&plain); err != nil || !bytes.Equal(got, want) {
		t.Errorf("showed %s, want %s (%v)", got, want, err)
	}
	wire, err := proto.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	var back enum
	if err := Load(new(typepb.Enum))(wire, &back); err != nil || !reflect.DeepEqual(back, plain) {
		t.Errorf("read %+v (%v), want %+v", back, err, plain)
	}
}

func TestKnown(t *testing.T) {
	m := &sourcecontextpb.SourceContext{FileName: "a"}
	if err := RejectUnknown(m); err != nil {
		t.Error(err)
	}
	m.ProtoReflect().SetUnknown([]byte{2 << 3, 1})
	if RejectUnknown(m) == nil {
		t.Error("an unknown field went unnoticed")
	}
}
