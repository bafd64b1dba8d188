package protosource

import (
	"fmt"
	"path/filepath"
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
		{order, "", "", `order.proto:2:11: the import "stock/item.proto" is not found`},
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

func TestCommaInFileNamePreventsOnlyGoCode(t *testing.T) {
	s, err := Open(filepath.Join(folder(t, map[string]string{"a,b.proto": `message A {}`}), "a,b.proto"), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.CheckGoCode(); !strings.Contains(fmt.Sprint(err), "rename") {
		t.Errorf("got %v", err)
	}
}
