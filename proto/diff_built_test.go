package proto_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/proto"
)

// TestBuiltTypes tests types that are generated as it runs: from random schemas,
// and from those of the public payloads.
func TestBuiltTypes(t *testing.T) {
	prototest.WithBuiltTypes(t, func(types []protoreflect.MessageType) {
		t.Run("random", func(t *testing.T) {
			var c comparison
			if runRounds(t, 2000, func(r enginetest.Rand) error {
				typ := enginetest.Pick(r, types...)
				if err := c.round(r, typ); err != nil {
					name := typ.Descriptor().ParentFile().Path()
					return fmt.Errorf("%w\n%s:\n%s", err, name, prototest.Schemas()[name])
				}
				return nil
			}) {
				c.requireVariety(t)
			}
		})
		t.Run("payloads", testPayloads)
	})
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
