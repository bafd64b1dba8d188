package json_test

import (
	std "encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	opaque "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_opaque3"
	open "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_open3"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/json"
)

// An olderMessage is as golang/protobuf 1.3 generated it, with some tags changed.
type olderMessage struct {
	UserID   int64                    `protobuf:"varint,1,opt,name=user_id,json=userId,proto3" json:"user_id,omitempty"`
	Userid   int64                    `protobuf:"varint,2,opt,name=userid,proto3" json:"userid,omitempty"`
	Renamed  string                   `protobuf:"bytes,3,opt,name=title,proto3" json:"heading,omitempty"`
	Hidden   string                   `protobuf:"bytes,4,opt,name=secret,proto3" json:"-"`
	Children map[string]*olderMessage `protobuf:"bytes,5,rep,name=children,proto3" json:"children,omitempty"`
	Free     *structpb.Struct         `protobuf:"bytes,6,opt,name=free,proto3" json:"free,omitempty"`
}

func (*olderMessage) ProtoMessage() {}

func messageCodec(t *testing.T, config json.Config) *json.Codec {
	c, err := json.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func namesProtojson(err error) bool {
	return err != nil && strings.Contains(err.Error(), "wirefit/protojson")
}

func TestCodecRefusesKeysThatAMessageWouldLose(t *testing.T) {
	c := messageCodec(t, json.Config{})
	for _, test := range []struct {
		sample any
		text   string
		lost   bool
	}{
		{&typepb.Field{}, `{"type_url":"a","number":1,"unknown":{"typeUrl":1},"NAME":"b"}`, false},
		{&typepb.Field{}, ` { "number" : 1 , "typeUrl" : "a" } `, true},
		{&typepb.Field{}, `{"type\u0055rl":"a"}`, true},
		{&typepb.Field{}, `{"typeUrl":"a"`, false},
		{&typepb.Field{}, `[{"typeUrl":"a"}]`, false},
		{&typepb.Field{}, `null`, false},
		{&typepb.Field{}, ``, false},
		{&typepb.Type{}, `{"oneofs":["typeUrl"],"fields":[null,{"type_url":"a"}]}`, false},
		{&typepb.Type{}, `{"fields":[{},{"jsonName":"a"}]}`, true},
		{&typepb.Type{}, `{"SOURCE_CONTEXT":{"fileName":"a"}}`, true},
		{&typepb.Option{}, `{"value":{"type_url":"a","value":""}}`, false},
		{&typepb.Option{}, `{"value":{"@type":"a"}}`, true},
		{&descriptorpb.FileOptions{}, `{"[shop.extension]":1}`, true},
		{&opaque.M0{}, `{}`, false},
		{&opaque.M0{}, `{"i1":1}`, true},
		{&open.M7{}, `{"bar":true}`, true},
		{&olderMessage{}, `{"user_id":1,"userid":2,"heading":"a","secret":"b","free":{"userId":1},"children":{"userId":{}}}`, false},
		{&olderMessage{}, `{"userId":1}`, true}, // which encoding/json would put in Userid
		{&olderMessage{}, `{"title":"a"}`, true},
		{&olderMessage{}, `{"children":{"a":{"children":{"b":{"title":"a"}}}}}`, true},
		{&struct{ Field *typepb.Field }{}, `{"Field":{"typeUrl":"a"}}`, false},
	} {
		fresh := func() any { return reflect.New(reflect.TypeOf(test.sample).Elem()).Interface() }
		got, want := fresh(), fresh()
		err, wantErr := c.Unmarshal([]byte(test.text), got), std.Unmarshal([]byte(test.text), want)
		if test.lost && (!namesProtojson(err) || !reflect.DeepEqual(got, fresh())) {
			t.Errorf("%s into %T: got %v, %v", test.text, got, got, err)
		}
		if !test.lost && (!reflect.DeepEqual(err, wantErr) || !reflect.DeepEqual(got, want)) {
			t.Errorf("%s into %T: got %v, %v, want %v, %v", test.text, got, got, err, want, wantErr)
		}
		if got = fresh(); !reflect.DeepEqual(json.Unmarshal([]byte(test.text), got), wantErr) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s into %T: the function Unmarshal differs from encoding/json", test.text, got)
		}
	}
}

func TestCodecRefusesMessagesThatItCannotWriteWhole(t *testing.T) {
	c := messageCodec(t, json.Config{})
	for v, refused := range map[any]bool{
		&sourcecontextpb.SourceContext{FileName: "a"}: false,
		&olderMessage{UserID: 1}:                      false,
		structpb.NewStringValue("a"):                  false,
		&struct{ Type *typepb.Type }{}:                false,

		&typepb.Type{}:              true, // for the Any in its options
		&anypb.Any{}:                true,
		&open.M7{}:                  true,
		&opaque.M0{}:                true,
		&descriptorpb.FileOptions{}: true,
		dynamicpb.NewMessage((*typepb.Field)(nil).ProtoReflect().Descriptor()): true,
	} {
		want, _ := std.Marshal(v)
		if got, err := c.Marshal(v); namesProtojson(err) != refused || !refused && string(got) != string(want) {
			t.Errorf("%T: got %s, %v", v, got, err)
		}
		if got, err := json.Marshal(v); err != nil || string(got) != string(want) {
			t.Errorf("%T: the function Marshal gave %s, %v", v, got, err)
		}
	}
}

func TestRPCMethodsRefuseMessages(t *testing.T) {
	c := messageCodec(t, json.Config{})
	for v, refused := range map[any]bool{&sourcecontextpb.SourceContext{}: true, &structpb.Struct{}: false, &olderMessage{}: false} {
		_, err := c.MarshalAppend(nil, v)
		for _, err := range []error{err, c.MarshalWrite(t.Context(), io.Discard, v), c.UnmarshalRead(t.Context(), strings.NewReader("{}"), v)} {
			if refused && !namesProtojson(err) || !refused && err != nil {
				t.Errorf("%T: got %v", v, err)
			}
		}
	}
	if err := c.UnmarshalRead(t.Context(), strings.NewReader(`{"title":"a"}`), new(olderMessage)); !namesProtojson(err) {
		t.Errorf("a key that an older message would lose: got %v", err)
	}
}

func TestLimitsComeBeforeTheKeysOfAMessage(t *testing.T) {
	for _, config := range []json.Config{{MaxSize: 5}, {MaxDepth: 1}} {
		err := messageCodec(t, config).Unmarshal([]byte(`{"typeUrl":"a","options":[]}`), new(typepb.Field))
		if reflect.TypeOf(err) != reflect.TypeFor[*json.LimitError]() {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
