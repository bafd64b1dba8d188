package prototest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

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

// EachPayload runs test on the bytes of each public payload, as a subtest. It needs the
// types of [WithBuiltTypes].
func EachPayload(t *testing.T, test func(t *testing.T, typ protoreflect.MessageType, data []byte)) {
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
				test(t, typ, data)
			})
		}
	}
}
