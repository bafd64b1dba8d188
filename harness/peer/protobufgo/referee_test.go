package protobufgo

import (
	"bytes"
	"database/sql"
	"reflect"
	"strings"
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

func TestRefereeCopiesPlainStructsByNumber(t *testing.T) {
	plain := enum{1, sql.NullString{String: "名", Valid: true}, []enumValue{{-1}, {}}, &sourceContext{}}
	want, err := proto.Marshal(&typepb.Enum{
		Syntax: typepb.Syntax_SYNTAX_PROTO3, Name: "名",
		Enumvalue: []*typepb.EnumValue{{Number: -1}, {}}, SourceContext: &sourcecontextpb.SourceContext{},
	})
	if err != nil {
		t.Fatal(err)
	}
	referee := Referee(new(typepb.Enum))
	if got, err := referee.Marshal(&plain); err != nil || !bytes.Equal(got, want) {
		t.Errorf("wrote %x (%v), want %x", got, err, want)
	}
	var back enum
	if err := referee.Unmarshal(want, &back); err != nil || !reflect.DeepEqual(back, plain) {
		t.Errorf("read %+v (%v), want %+v", back, err, plain)
	}
}

func TestRefereeRefusesWhatItCannotJudge(t *testing.T) {
	referee := Referee(new(sourcecontextpb.SourceContext))
	if _, err := referee.Marshal(&enumValue{}); err == nil || !strings.Contains(err.Error(), "no field for Number") {
		t.Errorf("a struct with a field too many: %v", err)
	}
	if _, err := referee.Meaning([]byte{2 << 3, 1}); err == nil {
		t.Error("an unknown field went unnoticed")
	}
}
