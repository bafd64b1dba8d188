package prototag

import (
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
)

func TestParse(t *testing.T) {
	for tags, want := range map[reflect.StructTag]Tag{
		`protobuf:",unknown"`:                         {Unknown: true},
		`protobuf:"4,zigzag,nullable,oneof=payment"`:  {Number: 4, Oneof: "payment", Options: Options{Encoding: Zigzag, Nullable: true}},
		`protobuf:"fixed32,2,rep,packed,name=a,json"`: {Number: 2, Wire: "fixed32", Name: "a", Presence: true, Options: Options{Encoding: Fixed}},
		`protobuf:"bytes,3,rep,proto3" protobuf_key:"zigzag64,1" protobuf_val:"fixed32,2"`: {
			Number: 3, Wire: "bytes", Unpacked: true, Options: Options{Encoding: Fixed, KeyEncoding: Zigzag},
		},
	} {
		if got, err := Parse(tags); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", tags, got, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"": "no field number", "x": "has no field number", "0": "outside 1 to", "4294986296": "outside 1 to", "19000": "reserves",
		"group,1": "groups", "1,zigzag,fixed": `"fixed" is not understood`, "1,oneof=": "not understood",
	} {
		if _, err := Parse(reflect.StructTag(`protobuf:"` + text + `"`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestShortWritesWhatParseReads(t *testing.T) {
	for _, text := range []string{"1", "2,fixed", "3,zigzag,nullable,oneof=kind"} {
		if tag, err := Parse(reflect.StructTag(`protobuf:"` + text + `"`)); tag.Short() != text || err != nil {
			t.Errorf("%s: got %s, %v", text, tag.Short(), err)
		}
	}
}

func TestGoKindInvertsProtoKind(t *testing.T) {
	for kind := protoreflect.DoubleKind; kind <= protoreflect.Sint64Kind; kind++ {
		want := kind
		switch kind {
		case protoreflect.BytesKind, protoreflect.EnumKind, protoreflect.MessageKind, protoreflect.GroupKind:
			want = 0
		}
		if got := ProtoKind(GoKind(kind)); got != want {
			t.Errorf("%v comes back as %v", kind, got)
		}
	}
}
