package protofile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestGoFromFiles(t *testing.T) {
	files, err := protofile.Compile(fstest.MapFS{
		"item.proto": {Data: []byte(`syntax = "proto3"; message Item {}`)},
		"order.proto": {Data: []byte(`edition = "2023";
			import "item.proto";
			import "google/protobuf/timestamp.proto";
			import "google/protobuf/go_features.proto";
			option features.(pb.go).api_level = API_OPAQUE;
			message Order { Item item = 1; google.protobuf.Timestamp at = 2; }`)},
	}, "order.proto")
	if err != nil {
		t.Fatal(err)
	}

	var order []string
	for _, file := range files.Request().GetProtoFile() {
		order = append(order, filepath.Base(file.GetName()))
	}
	if want := []string{"item.proto", "timestamp.proto", "descriptor.proto", "go_features.proto", "order.proto"}; !slices.Equal(order, want) {
		t.Errorf("the request holds %v, want %v", order, want)
	}

	output, err := files.Go("module=example.com", "Morder.proto=example.com/shop", "Mitem.proto=example.com/stock")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := output.Write(dir); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "shop", "order.pb.go"))
	if err != nil {
		t.Fatal(err)
	}
	if want := "func (x *Order) SetItem(v *stock.Item)"; len(output) != 1 || !strings.Contains(string(text), want) {
		t.Errorf("generated %d files, want one with %q:\n%s", len(output), want, text)
	}
}

func TestCommentsNeverBecomeDirectives(t *testing.T) {
	files, err := protofile.CompileText(map[string]string{"a.proto": "syntax = \"proto3\";\n//go:embed secret\nmessage A {}"})
	if err != nil {
		t.Fatal(err)
	}
	output, err := files.Go("paths=source_relative", "Ma.proto=example.com/a")
	if text := output["a.pb.go"]; err != nil || !strings.Contains(text, "type A struct") || strings.Contains(text, "secret") {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	_, err := protofile.CompileText(map[string]string{"a.proto": "syntax = \"proto3\";\nmessage A { B b = 1; }"})
	if err == nil || !strings.Contains(err.Error(), "a.proto:2:") {
		t.Errorf("compiling an unknown type: %v", err)
	}
	files, err := protofile.CompileText(map[string]string{"a.proto": `syntax = "proto3";`})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := files.Go(); err == nil || !strings.Contains(err.Error(), "import path") {
		t.Errorf("generating without a Go package: %v", err)
	}
	if err := (protofile.Output{"../a.go": ""}).Write(t.TempDir()); err == nil || !strings.Contains(err.Error(), "../a.go") {
		t.Errorf("writing outside the folder: %v", err)
	}
}
