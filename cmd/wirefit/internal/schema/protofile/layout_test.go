package protofile_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestLayoutCompiles(t *testing.T) {
	sources := fstest.MapFS{}
	// By their go_package these would form a cycle, and declare Item twice.
	for name, text := range map[string]string{
		"shop/main.proto": `syntax = "proto3"; package shop; option go_package = "example.com/a;main";
			import "b/item.proto"; import "push_plan9.proto"; import "_2 订单.proto"; import "google/protobuf/timestamp.proto";
			message order { message Line { b.Item item = 1; google.protobuf.Timestamp at = 2; Push push = 3; Odd odd = 4; } }`,
		"b/item.proto":     `syntax = "proto2"; package b; option go_package = "example.com/b"; import "a/item.proto"; message Item { optional a.Item a = 1; }`,
		"a/item.proto":     `edition = "2023"; package a; option go_package = "example.com/a"; import "google/protobuf/java_features.proto"; message Item {}`,
		"push_plan9.proto": `syntax = "proto3"; option go_package = "bare"; message Push {}`,
		"_2 订单.proto":      `syntax = "proto3"; message Odd {}`,
	} {
		sources[name] = &fstest.MapFile{Data: []byte(text)}
	}
	files, err := protofile.Compile(sources, "shop/main.proto")
	if err != nil {
		t.Fatal(err)
	}
	files = files.WithImports()
	parameters := files.Layout("example.org/m", "gen/x")
	output, err := files.Go(parameters...)
	if err != nil {
		t.Fatal(err)
	}
	for name := range output {
		if !strings.HasPrefix(name, "gen/x/") {
			t.Errorf("generated %s", name)
		}
	}
	importPath, name, err := files.GoType("shop.order.Line", parameters...)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := files.GoType("shop.Line", parameters...); err == nil {
		t.Error("found a type for a message that does not exist")
	}

	output["main.go"] = fmt.Sprintf("package main\nimport p %q\nfunc main() { print(new(p.%s).ProtoReflect().Descriptor().FullName()) }", importPath, name)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile("../../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		output[name] = strings.Replace(string(text), "module github.com/wirefit/wirefit/cmd/wirefit", "module example.org/m", 1)
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir, run.Env = t.TempDir(), append(os.Environ(), "GOWORK=off")
	if err := output.Write(run.Dir); err != nil {
		t.Fatal(err)
	}
	if out, err := run.CombinedOutput(); err != nil || string(out) != "shop.order.Line" {
		t.Errorf("%v: %s", err, out)
	}
}
