// Package adapters tests the codecs within gRPC, Connect, Gin and Echo. Its files other
// than tests, and the package grpcproto, are the recipes of docs/services.md. It is a
// module of its own, so that the library requires none of those frameworks.
package adapters
