package protojson_test

import (
	"reflect"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/runtime/protoimpl"

	"github.com/wirefit/wirefit/internal/prototest/protoc"
	"github.com/wirefit/wirefit/protojson"
)

// A resource is what protoc-gen-go generates for a message that holds a type of Kubernetes.
type resource struct {
	state         protoimpl.MessageState  //nolint:unused // it marks a generated message
	Meta          *withoutMethods         `protobuf:"bytes,1,opt,name=meta"`
	unknownFields protoimpl.UnknownFields //nolint:unused // likewise
}

type withoutMethods struct {
	Name string `protobuf:"bytes,1,opt,name=name,proto3"`
}

var resourceInfo = protoimpl.MessageInfo{GoReflectType: reflect.TypeFor[*resource]()}

func (r *resource) ProtoReflect() protoreflect.Message { return resourceInfo.MessageOf(r) }

func TestMessageThatHoldsAStructWithoutMethods(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the .proto compiler")
	}
	file, err := protoc.Texts{"r.proto": `syntax = "proto3"; message Resource { Meta meta = 1; } message Meta { string name = 1; }`}.Descriptor("r.proto")
	if err != nil {
		t.Fatal(err)
	}
	resourceInfo.Desc = file.Messages().Get(0)

	const want = `{"meta":{"name":"web"}}`
	var got resource
	if err := protojson.Unmarshal([]byte(want), &got); err != nil || got.Meta.Name != "web" {
		t.Fatalf("read %+v, %v", got.Meta, err)
	}
	if text, err := protojson.Marshal(&got); string(text) != want {
		t.Errorf("wrote %s, %v; want %s", text, err, want)
	}
}
