package proto_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/proto/internal/protoc"
)

const (
	protoPackage = "github.com/wirefit/wirefit/proto"
	builtFolder  = "internal/built" // exists only in an overlay
)

// TestBuiltTypes tests types that are generated as it runs: from random schemas,
// and from those of the public payloads. It builds this package's tests again
// with the types laid over the tree, and in that binary finds them registered.
func TestBuiltTypes(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	types := typesIn("wirefit.random")
	if len(types) == 0 {
		dir := t.TempDir()
		rerunWith(t, dir, writeBuiltSources(t, dir))
		return
	}
	t.Run("random", func(t *testing.T) {
		var c comparison
		if runRounds(t, 2000, func(r enginetest.Rand) error {
			typ := enginetest.Pick(r, types...)
			if err := c.round(r, typ); err != nil {
				name := typ.Descriptor().ParentFile().Path()
				return fmt.Errorf("%w\n%s:\n%s", err, name, randomSchemas()[name])
			}
			return nil
		}) {
			c.requireVariety(t)
		}
	})
	t.Run("payloads", testPayloads)
}

// writeBuiltSources generates Go files into dir, and returns their places in this folder.
func writeBuiltSources(t *testing.T, dir string) []string {
	texts := protoc.Texts(maps.Clone(randomSchemas()))
	if root := os.Getenv("WIREFIT_TESTDATA"); root != "" {
		if err := errors.Join(
			texts.Read(filepath.Join(root, "protobuf", "google"), "*.proto"),
			texts.Read(filepath.Join(root, "protobuf", "pprof"), "*.proto"),
			texts.Read(filepath.Join(root, "protobuf", "otlp"), "*/*/*/*/*.proto"),
		); err != nil {
			t.Fatal(err)
		}
	}
	parameters, imports := []string{"module=" + protoPackage}, []byte("package proto_test\n")
	for _, name := range texts.Names() {
		importPath := path.Join(protoPackage, builtFolder, strings.TrimSuffix(path.Base(name), ".proto"))
		parameters = append(parameters, "M"+name+"="+importPath+";built")
		imports = fmt.Appendf(imports, "import _ %q\n", importPath)
	}
	const importsFile = "built_imports_test.go"
	names, err := texts.WriteGo(dir, parameters...)
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, importsFile), imports, 0o600)); err != nil {
		t.Fatal(err)
	}
	return append(names, importsFile)
}

// rerunWith runs t again in a binary that is built as this one was, and has the
// named sources of dir too.
func rerunWith(t *testing.T, dir string, sources []string) {
	replace := map[string]string{}
	for _, name := range sources {
		replace[name] = filepath.Join(dir, name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600)); err != nil {
		t.Fatal(err)
	}

	args := []string{"test", "-v", "-count=1", "-vet=off", "-run=^" + t.Name() + "$", "-overlay=" + filepath.Join(dir, "overlay.json")}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if slices.Contains([]string{"-race", "-tags", "-gcflags"}, setting.Key) {
				args = append(args, setting.Key+"="+setting.Value)
			}
		}
	}
	output, err := exec.CommandContext(t.Context(), "go", append(args, ".")...).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+"/random") {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	t.Logf("%s", output)
}

// payloads gives the types of each public payload.
var payloads = map[string][]protoreflect.FullName{
	"descriptor/otlp.with_source_info.binpb": {"google.protobuf.FileDescriptorSet"},
	"descriptor/wkt.binpb":                   {"google.protobuf.FileDescriptorSet"},
	"google/google_message1.pb":              {"benchmarks.proto2.GoogleMessage1", "benchmarks.proto3.GoogleMessage1"},
	"google/google_message2.pb":              {"benchmarks.proto2.GoogleMessage2"},
	"otlp/examples/events.binpb":             {"opentelemetry.proto.logs.v1.LogsData"},
	"otlp/examples/logs.binpb":               {"opentelemetry.proto.logs.v1.LogsData"},
	"otlp/examples/metrics.binpb":            {"opentelemetry.proto.metrics.v1.MetricsData"},
	"otlp/examples/trace.binpb":              {"opentelemetry.proto.trace.v1.TracesData"},
	"pprof/go_compiler_cpu.binpb":            {"perftools.profiles.Profile"},
}

func testPayloads(t *testing.T) {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Skip("WIREFIT_TESTDATA does not name a folder that holds protobuf")
	}
	for _, name := range slices.Sorted(maps.Keys(payloads)) {
		for _, message := range payloads[name] {
			t.Run(name, func(t *testing.T) {
				data, err := os.ReadFile(filepath.Join(root, "protobuf", name))
				if err != nil {
					t.Fatal(err)
				}
				typ, err := protoregistry.GlobalTypes.FindMessageByName(message)
				if err != nil {
					t.Fatal(err)
				}
				testPayload(t, typ, data)
			})
		}
	}
}

func testPayload(t *testing.T, typ protoreflect.MessageType, data []byte) {
	var c comparison
	if err := c.both(proto.Config{}, typ, data); err != nil || c.refused > 0 {
		t.Fatalf("refused %d times; error: %v", c.refused, err)
	}
	runRounds(t, min(1+200_000/len(data), 100), func(r enginetest.Rand) error {
		return c.both(enginetest.Pick(r, decodeConfigs...), typ, mutate(r, typ.Descriptor(), data))
	})
	// A set has an extension range, and goes to protobuf-go whole. Its files do not.
	if typ.Descriptor().Name() == "FileDescriptorSet" {
		for _, file := range records(data) {
			if err := c.both(proto.Config{}, new(descriptorpb.FileDescriptorProto).ProtoReflect().Type(), file.body); err != nil {
				t.Error(err)
			}
		}
	}
}
