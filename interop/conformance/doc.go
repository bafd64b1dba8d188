//go:build interop

// Package conformance runs Google's Protobuf conformance suite on wirefit/proto and
// wirefit/protojson, and on protobuf-go. Run it with make interop, which installs the suite.
package conformance
