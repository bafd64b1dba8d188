//go:build interop

package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const testeePackage = "github.com/wirefit/wirefit/cmd/wirefit/interop/conformance/testee"

// compileSuite compiles the suite's messages, up to edition 2023.
func compileSuite(t *testing.T) protofile.Files {
	t.Helper()
	files, err := protofile.Compile(os.DirFS(suiteDir+"/include"),
		"conformance/conformance.proto",
		"google/protobuf/test_messages_proto2.proto",
		"google/protobuf/test_messages_proto3.proto",
		"google/protobuf/test_messages_proto2_editions.proto",
		"google/protobuf/test_messages_proto3_editions.proto",
		"google/protobuf/test_messages_edition2023.proto",
	)
	if err != nil {
		t.Fatalf("%v\nmake interop installs the suite", err)
	}
	return files
}

// generate returns a package below the testee for each file, and a source file
// for the testee that imports them.
func generate(t *testing.T, files protofile.Files, api string) protofile.Output {
	t.Helper()
	parameters, imports := []string{"module=" + testeePackage, "default_api_level=" + api}, "package main\n"
	for _, file := range files {
		pkg := path.Join(testeePackage, strings.TrimSuffix(path.Base(file.Path()), ".proto"))
		parameters = append(parameters, "M"+file.Path()+"="+pkg)
		imports += fmt.Sprintf("import _ %q\n", pkg)
	}
	output, err := files.Go(parameters...)
	if err != nil {
		t.Fatal(err)
	}
	output["imports.go"] = imports
	return output
}

// buildTestee returns the path of a testee that has the suite's types, on the given API of
// protobuf-go. An overlay keeps their code out of the source tree.
func buildTestee(t *testing.T, api string) string {
	t.Helper()
	dir, output, replace := t.TempDir(), generate(t, compileSuite(t), api), map[string]string{}
	for name := range output {
		replace[filepath.Join("testee", name)] = filepath.Join(dir, name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	output["overlay.json"] = string(overlay)
	if err := output.Write(dir); err != nil {
		t.Fatal(err)
	}
	testee := filepath.Join(dir, "testee")
	build := exec.CommandContext(t.Context(), "go", "build", "-tags", "interop,protolegacy", "-overlay", filepath.Join(dir, "overlay.json"), "-o", testee, testeePackage)
	if log, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the testee: %v\n%s", err, log)
	}
	return testee
}
