package main

import (
	"os"
	"testing"

	"github.com/bufbuild/protocompile"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/proto"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compile(t *testing.T, text string) protoreflect.FileDescriptor {
	source := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{"orders.proto": text})}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(source)}
	return must(compiler.Compile(t.Context(), "orders.proto"))[0]
}

func ordersProto(t *testing.T) protoreflect.FileDescriptor {
	return compile(t, string(must(os.ReadFile("orders.proto"))))
}

func TestSchemaMatchesStructs(t *testing.T) {
	file, count := ordersProto(t).Messages(), 0
	for _, v := range []any{GetOrderRequest{}, Order{}} {
		text := must(proto.Schema(v, "shop"))
		messages := compile(t, text).Messages()
		for i := range messages.Len() {
			want := messages.Get(i)
			if got := file.ByName(want.Name()); got == nil || !pb.Equal(protodesc.ToDescriptorProto(got), protodesc.ToDescriptorProto(want)) {
				t.Errorf("orders.proto should have the %s of\n%s", want.Name(), text)
			}
		}
		count += messages.Len()
	}
	if file.Len() != count {
		t.Errorf("orders.proto has %d messages, and the structs make %d", file.Len(), count)
	}
}
