package workload

// A Payload is a row of Protobuf's alone: one real message, with the .proto file
// that it was written by. Both are other people's, and are read from a folder of
// test data when the row runs.
type Payload struct {
	Name    string
	Type    string // stands for it among the types of package model
	Data    string // a file beneath the folder
	Schema  string // likewise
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
