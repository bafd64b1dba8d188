package protofile_test

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestWithPresence(t *testing.T) {
	files, err := protofile.CompileText(map[string]string{
		"a.proto": `syntax = "proto3"; import "b.proto"; import "google/protobuf/timestamp.proto";
			message A {
				int32 plain = 1; optional string declared = 2; repeated int32 list = 3; map<string, int32> counts = 4;
				oneof choice { bool member = 5; }
				B imported = 6; google.protobuf.Timestamp time = 7; Nested nested = 8;
				message Nested { bytes data = 1; }
			}`,
		"b.proto": `syntax = "proto3"; enum E { ZERO = 0; } message B { E state = 1; }`,
	})
	if err != nil {
		t.Fatal(err)
	}
	changed, err := files[:1].WithPresence()
	if err != nil {
		t.Fatal(err)
	}
	field := changed[0].Messages().Get(0).Fields().ByName
	inner := func(name protoreflect.Name) protoreflect.FieldDescriptor {
		return field(name).Message().Fields().Get(0)
	}
	for f, want := range map[protoreflect.FieldDescriptor]bool{
		field("plain"): true, field("declared"): true, inner("imported"): true, inner("nested"): true,
		field("list"): false, field("counts").MapValue(): false, inner("time"): false,
		files[0].Messages().Get(0).Fields().ByName("plain"): false,
	} {
		if f.HasPresence() != want {
			t.Errorf("%s has presence: %t", f.FullName(), !want)
		}
	}
	if oneof := field("member").ContainingOneof(); oneof.Name() != "choice" || oneof.IsSynthetic() {
		t.Errorf("the member moved to %s", oneof.Name())
	}
}
