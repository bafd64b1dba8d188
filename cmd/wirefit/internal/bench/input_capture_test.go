package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

func TestACaptureGivesItsFileAndType(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	err := os.CopyFS(".", fstest.MapFS{
		"go.mod":       {Data: []byte("module example.com/app\ngo 1.26\n")},
		"shop/shop.go": {Data: []byte("package shop\ntype Order struct{ ID int }\ntype Page[T any] struct{ Items []T }\ntype Orders = Page[Order]\ntype User struct{}\n")},
		"my capture/index.wirefit": {Data: []byte(`{"dir":"/on/another/machine","files":[
			{"name":"order.ndjson","go_type":"shop.Order","codec":"sonic","type":"example.com/app/shop.Order"},
			{"name":"page.ndjson","go_type":"shop.Page[shop.Order]","codec":"other","type":"example.com/app/shop.Page[example.com/app/shop.Order]"},
			{"name":"map.ndjson","go_type":"map[string]any","codec":"encoding/json"}]}`)},
		"my capture/order.ndjson": {Data: []byte(`{"ID":1}`)},
		"my capture/page.ndjson":  {Data: []byte(`{"Items":[]}`)},
		"my capture/map.ndjson":   {Data: []byte(`{"k":1}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ files, goType, want string }{
		{".", "", `{"ID":1} as "example.com/app/shop.Order" by sonic`},
		{".", "./shop.Orders", `{"Items":[]} as "example.com/app/shop.Orders" by encoding/json`},
		{"page.ndjson", "", `{"Items":[]} as "example.com/app/shop.Page[example.com/app/shop.Order]"`},
		{"map.ndjson", "", `{"k":1} as "" by encoding/json`},
		{".", "./shop.User", "has no messages of shop.User; it has shop.Order, shop.Page[shop.Order], map[string]any"},
		{"order.ndjson map.ndjson", "", "measure one type at a time"},
	} {
		o := Input{GoType: c.goType, Sample: records.Options{MaxMessages: 1}}
		for file := range strings.FieldsSeq(c.files) {
			o.Paths = append(o.Paths, filepath.Join("my capture", file))
		}
		in, err := o.read(t.Context(), nil, 1)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s as %q by %s", in.workload.Messages[0], in.Type, in.usual)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with the type %q: got %s, want %s", c.files, c.goType, got, c.want)
		}
	}
}
