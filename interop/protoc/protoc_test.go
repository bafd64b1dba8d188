//go:build interop

// Package protoc checks that Google's protoc takes what wirefit schema prints.
package protoc

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/generate"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const (
	maven    = "../../.build/interop/maven"
	testdata = "../../cmd/wirefit/internal/schema/generate/testdata/"
)

func TestProtocAgrees(t *testing.T) {
	from := func(path string) records.Stream { return records.Stream{Paths: []string{path}} }
	requests := map[string]*generate.Request{
		"keys":           {Samples: from(testdata + "keys.ndjson"), Package: "acme.google"},
		"keys as fields": {Samples: from(testdata + "keys.ndjson"), Inference: infer.Options{StructPaths: []string{"$.odd"}}},
		"previous":       {Samples: from(testdata + "shop.ndjson"), Previous: testdata + "shop.proto"},
		"type":           {GoType: testdata + "shop.Order"},
	}
	if root := os.Getenv("WIREFIT_TESTDATA"); root == "" {
		t.Log("WIREFIT_TESTDATA is not set: skipping the public samples")
	} else {
		files, _ := filepath.Glob(filepath.Join(root, "samples", "*json"))
		if len(files) == 0 {
			t.Fatal("no samples under WIREFIT_TESTDATA")
		}
		for _, file := range files {
			requests[filepath.Base(file)] = &generate.Request{Samples: from(file), Package: "shop.v1"}
		}
	}
	for name, request := range requests {
		t.Run(name, func(t *testing.T) {
			result, err := generate.Write(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			ours, err := protofile.CompileText(map[string]string{"schema.proto": string(result.Text)})
			if err != nil {
				t.Fatal(err)
			}
			want := protodesc.ToFileDescriptorProto(ours[0])
			want.SourceCodeInfo = nil
			if got := compile(t, result.Text); !proto.Equal(got, want) {
				t.Errorf("protoc reads the file as\n%v\nand wirefit as\n%v", got, want)
			}
		})
	}
}

// compile has protoc generate code, without a warning, and returns its descriptor.
func compile(t *testing.T, text []byte) *descriptorpb.FileDescriptorProto {
	dir := t.TempDir()
	source, set := filepath.Join(dir, "schema.proto"), filepath.Join(dir, "set.binpb")
	if err := os.WriteFile(source, text, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(maven, "protoc.exe"), "--fatal_warnings", "-I", dir, "-I", maven,
		"--descriptor_set_out", set, "--python_out", dir, source)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("protoc, which make -C interop protoc installs: %v\n%s\n%s", err, out, text)
	}
	var files descriptorpb.FileDescriptorSet
	data, err := os.ReadFile(set)
	if err == nil {
		err = proto.Unmarshal(data, &files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return files.GetFile()[0]
}
