package workload

// A Payload is a Protobuf-only workload: one real message and its .proto file. Both come
// from other projects, and are read from the test data folder at run time.
type Payload struct {
	Name    string
	Type    string // its name in the harness's list of types
	Data    string // the message's file, relative to the folder
	Schema  string // the .proto file, relative to the folder
	Message string // declared by Schema
}

// Payloads returns the payloads in the order in which they are reported.
func Payloads() []Payload {
	return []Payload{
		{"pprof", "Pprof", "protobuf/pprof/go_compiler_cpu.binpb", "protobuf/pprof/profile.proto", "Profile"},
		{"google-message1", "Google1", "protobuf/google/google_message1.pb", "protobuf/google/benchmark_message1_proto2.proto", "GoogleMessage1"},
		{"google-message2", "Google2", "protobuf/google/google_message2.pb", "protobuf/google/benchmark_message2.proto", "GoogleMessage2"},
	}
}
