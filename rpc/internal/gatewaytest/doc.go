// Package gatewaytest holds the handlers that protoc-gen-grpc-gateway generates for gRPC's own
// test service, with the routes in routes.yaml.
package gatewaytest

//go:generate go run generate.go
