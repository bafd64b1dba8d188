package protoinput

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// folder writes files into a new folder.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := protofile.Output(files).Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, text, message string) *Schema {
	t.Helper()
	s, err := Open(filepath.Join(folder(t, map[string]string{"a.proto": text}), "a.proto"), message, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOpen(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"api/shop/order.proto": "\uFEFF" + `edition = "2023"; package shop;
			import "stock/item.proto"; import "near.proto";
			import "google/protobuf/timestamp.proto"; import "google/protobuf/go_features.proto";
			option features.(pb.go).api_level = API_OPAQUE;
			message Order { message Item {} message Line {} map<string, stock.Item> m = 1; google.protobuf.Timestamp at = 2; }`,
		"api/shop/near.proto":                 `syntax = "proto2"; message A {} message B {}`,
		"lib/stock/item.proto":                `syntax = "proto3"; package stock; message Item {}`,
		"lib/google/protobuf/timestamp.proto": `an old copy`,
		"lib/bad.proto":                       "syntax = \"proto3\";\nmessage A { B b = 1; }",
		"uses_bad.proto":                      `import "bad.proto";`,
		"none.proto":                          `syntax = "proto3";`,
	}))
	const order = "api/shop/order.proto"
	for _, c := range []struct{ file, message, imports, want string }{
		{order, "", "lib", "shop.Order in 3 files"},
		{order, ".shop.Order", "api lib", "shop.Order in 3 files"},
		{"shop/order.proto", "Line", "api lib", "shop.Order.Line in 3 files"},
		{order, "stock.Item", "lib", "stock.Item in 3 files"},
		{order, "Item", "lib", "any of shop.Order.Item, stock.Item"},
		{order, "Ordr", "lib", "did you mean Order?"},
		{order, "Basket", "lib", "it has shop.Order, shop.Order.Item, shop.Order.Line"},
		{order, "", "", `order.proto:2:32: the import "stock/item.proto" is in none`},
		{order, "", "nowhere", `"nowhere" is not a folder`},
		{"api/shop/near.proto", "", "", "--message: A, B"},
		{"uses_bad.proto", "", "lib", filepath.Join("lib", "bad.proto") + ":2:13: "},
		{"none.proto", "", "", "declares no message"},
		{"absent.proto", "", "", "no such file"},
	} {
		s, err := Open(c.file, c.message, strings.Fields(c.imports))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s in %d files", s.Message.FullName(), len(s.Files))
			_, _, err = s.Files.GoType(s.Message.FullName(), s.Files.Layout("example.com/m", "gen")...)
			if err != nil {
				t.Errorf("%+v: %v", c, err)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestACommaStopsOnlyMeasuring(t *testing.T) {
	s, err := Open(filepath.Join(folder(t, map[string]string{"a,b.proto": `message A {}`}), "a,b.proto"), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Generate(1, 1); !strings.Contains(fmt.Sprint(err), "rename") {
		t.Errorf("got %v", err)
	}
}

const everything = `syntax = "proto2";
	import "google/protobuf/any.proto"; import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
	import "google/protobuf/duration.proto"; import "google/protobuf/field_mask.proto"; import "google/protobuf/wrappers.proto";
	enum Colour { RED = 3; BLUE = 7; }
	message All {
		required string email = 1; repeated All children = 2; map<sint32, All> by_id = 3; optional Colour colour = 4;
		oneof choice { bytes data = 5; float ratio = 6; fixed64 big = 7; uint32 small = 8; bool flag = 9; }
		optional group Part = 10 { required google.protobuf.Any any = 1; }
		optional google.protobuf.Struct free = 11; optional google.protobuf.Timestamp at = 12;
		optional google.protobuf.Duration took = 13; optional google.protobuf.FieldMask mask = 14;
		optional google.protobuf.Int64Value count = 15; repeated google.protobuf.Value values = 16;
		extensions 100 to 200;
	}
	extend All { optional int32 extra = 100; }
	message Endless { required Endless a = 1; required Endless b = 2; }`

func TestGenerate(t *testing.T) {
	s := open(t, everything, "All")
	set, err := s.Generate(10, 1)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := s.Generate(10, 1); !slices.EqualFunc(set.Wire, again.Wire, bytes.Equal) || !slices.EqualFunc(set.Messages, again.Messages, bytes.Equal) {
		t.Error("the same seed gave other messages")
	}
	all := bytes.Join(set.Messages, []byte("\n"))
	for _, part := range []string{`@example.com"`, `"children":[{`, `"byId":{"`, `"BLUE"`, `"data"`, `"flag"`, `"part"`, `"at":"202`, `"free":{"`} {
		if !bytes.Contains(all, []byte(part)) {
			t.Errorf("no message has %s", part)
		}
	}
	path := filepath.Join(t.TempDir(), "all.json")
	if err := os.WriteFile(path, all, 0o666); err != nil {
		t.Fatal(err)
	}
	if loaded := mustLoad(t, s, path); !slices.EqualFunc(set.Wire, loaded.Wire, bytes.Equal) || len(all) > 1<<20 {
		t.Errorf("the two forms differ, or %d bytes are too many", len(all))
	}
	if _, err := open(t, everything, "Endless").Generate(1, 1); err == nil || !strings.Contains(err.Error(), "required field") {
		t.Errorf("generating a message that requires itself: %v", err)
	}
}
