package protofile_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestEdition2024(t *testing.T) {
	files, err := protofile.CompileText(map[string]string{
		"a.proto": `edition = "2024"; package shop;
			import option "options.proto";
			import option "google/protobuf/go_features.proto";
			option features.(pb.go).strip_enum_prefix = STRIP_ENUM_PREFIX_STRIP;
			export message Order {
				int32 id = 1 [(secret) = true];
				int32 count = 2 [features.field_presence = IMPLICIT];
				local enum State { STATE_UNSPECIFIED = 0; }
			}`,
		"options.proto": `edition = "2024"; package shop; import "google/protobuf/descriptor.proto";
			extend google.protobuf.FieldOptions { bool secret = 50000; }`,
	})
	if err != nil {
		t.Fatal(err)
	}
	if fields := files[0].Messages().Get(0).Fields(); !fields.Get(0).HasPresence() || fields.Get(1).HasPresence() {
		t.Error("the fields have the wrong presence")
	}
	order := files[:1].WithImports()
	output, err := order.Go(order.Layout("example.com/m", "gen")...)
	for _, want := range []string{"func (x *Order) SetId(", "Order_UNSPECIFIED"} {
		if err != nil || !strings.Contains(fmt.Sprint(output), want) {
			t.Errorf("%v: the code lacks %s", err, want)
		}
	}
	for edition, want := range map[string]bool{"2023": false, "2024": true} {
		one, err := protofile.CompileText(map[string]string{"a.proto": `edition = "` + edition + `"; message A {}`})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := one.Opaque(one.Layout("example.com/m", "gen")...); got != want {
			t.Errorf("edition %s is opaque: %v, %v", edition, got, err)
		}
	}
	registry, err := order.Registry()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := registry.FindDescriptorByName("shop.secret"); err != nil {
		t.Errorf("the imported option: %v", err)
	}
}

func TestFilesThatComeWithProtoc(t *testing.T) {
	for _, name := range []string{"api", "compiler/plugin", "cpp_features", "go_features", "java_features", "json_enumvalue_options", "json_options"} {
		if _, err := protofile.CompileText(map[string]string{"a.proto": `edition = "2024"; import "google/protobuf/` + name + `.proto";`}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMistakesHaveAPlaceAndACause(t *testing.T) {
	const head = "syntax = \"proto3\";\n"
	for text, want := range map[string]string{
		head + "message A {\x01}":                          "a.proto:2:12: unexpected control character U+0001",
		head + "message A {}\n\x00":                        "a.proto:3:1: unexpected control character U+0000",
		head + "message\u00a0A {}":                         "a.proto:2:8: unexpected character U+00A0",
		head + "message \xe9 {}":                           "a.proto:2:9: the byte 0xe9 is not UTF-8",
		head + "message A { B b = 1; }":                    "a.proto:2:13: cannot find `B`",
		head + "message A {}\nmessage A {}":                "(a.proto:3:9)",
		head + `import "b.proto";`:                         "a.proto:2:8: open b.proto: file does not exist",
		head + `import "a.proto";`:                         "a.proto:2:8: the imports form a cycle",
		head + "option (a) = " + strings.Repeat("[", 2000): "nest more than 1000 deep",
		`edition = "2026";`:                                "a.proto is of edition 2026; Wirefit reads",
	} {
		if _, err := protofile.CompileText(map[string]string{"a.proto": text}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

// The rules are protoc's, as descriptor.proto gives them under SourceCodeInfo.
func TestCommentsBelongWhereProtocPutsThem(t *testing.T) {
	files, err := protofile.CompileText(map[string]string{"a.proto": `syntax = "proto3";
message A { // after A
  int32 a = 1; // after a
  /* before b */ int32 b = 2; /* after b */
  // before c
  int32 c = 3 [json_name = "//"];
  // after c

  // detached, and in Latin-1: caf` + "\xe9" + `

  int32 d = 4;
}`})
	if err != nil {
		t.Fatal(err)
	}
	m := files[0].Messages().Get(0)
	for of, want := range map[protoreflect.Descriptor]string{
		m: "|after A", m.Fields().Get(0): "|after a", m.Fields().Get(1): "before b|after b", m.Fields().Get(2): "before c|after c", m.Fields().Get(3): "|",
	} {
		at := files[0].SourceLocations().ByDescriptor(of)
		if got := strings.TrimSpace(at.LeadingComments) + "|" + strings.TrimSpace(at.TrailingComments); got != want {
			t.Errorf("%s has %q, want %q", of.Name(), got, want)
		}
	}
}
