// Package testpb holds the messages that the Protobuf codec is tested on.
package testpb

//go:generate go run generate.go
