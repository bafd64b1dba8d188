// Package testpb holds the messages that packages proto and protojson are tested on.
package testpb

//go:generate go run generate.go
