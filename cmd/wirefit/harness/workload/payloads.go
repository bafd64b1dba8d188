package workload

import (
	"os"
	"path/filepath"
)

// A Payload is a Protobuf-only workload: real messages and their .proto files. Both come
// from other projects, and are read from the test data folder at run time.
type Payload struct {
	Name    string
	Type    string   // its name in the harness's list of types
	Data    []string // a file for each message, relative to the schema's folder
	Schema  Schema
	Message string // declared by Schema, with its package
}

// A Schema is the .proto files of one project. Payloads that share it share its generated code.
type Schema struct {
	Name   string   // of that code
	Folder string   // relative to the test data; imports start there
	Files  []string // relative to Folder
}

// Payloads returns the payloads of the Protobuf score, in the order in which they are reported.
func Payloads() []Payload {
	pprof := Schema{"Pprof", "protobuf/pprof", []string{"profile.proto"}}
	google1 := Schema{"Google1", "protobuf/google", []string{"benchmark_message1_proto2.proto"}}
	google2 := Schema{"Google2", "protobuf/google", []string{"benchmark_message2.proto"}}
	return []Payload{
		{"pprof", "Pprof", []string{"go_compiler_cpu.binpb"}, pprof, "perftools.profiles.Profile"},
		{"google-message1", "Google1", []string{"google_message1.pb"}, google1, "benchmarks.proto2.GoogleMessage1"},
		{"google-message2", "Google2", []string{"google_message2.pb"}, google2, "benchmarks.proto2.GoogleMessage2"},
	}
}

// AllPayloads adds OpenTelemetry's examples to [Payloads]. These are the payloads of the scores
// for Protobuf's JSON and for the opaque API.
func AllPayloads() []Payload {
	otlp := Schema{"OTLP", "protobuf/otlp", []string{
		"opentelemetry/proto/trace/v1/trace.proto", "opentelemetry/proto/metrics/v1/metrics.proto", "opentelemetry/proto/logs/v1/logs.proto",
	}}
	return append(Payloads(),
		Payload{"otlp-trace", "Traces", []string{"examples/trace.binpb"}, otlp, "opentelemetry.proto.trace.v1.TracesData"},
		Payload{"otlp-metrics", "Metrics", []string{"examples/metrics.binpb"}, otlp, "opentelemetry.proto.metrics.v1.MetricsData"},
		Payload{"otlp-logs", "Logs", []string{"examples/logs.binpb", "examples/events.binpb"}, otlp, "opentelemetry.proto.logs.v1.LogsData"},
	)
}

// Messages reads the payload's messages from the folder of test data.
func (p Payload) Messages(testData string) (messages [][]byte, err error) {
	for _, name := range p.Data {
		message, err := os.ReadFile(filepath.Join(testData, p.Schema.Folder, name))
		if err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
	return messages, nil
}
