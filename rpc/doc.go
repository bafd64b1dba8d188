// Package rpc is the root of the module that installs Wirefit's codecs in RPC frameworks:
//
//   - [github.com/wirefit/wirefit/rpc/grpccodec] in grpc-go
//   - [github.com/wirefit/wirefit/rpc/gatewaycodec] in grpc-gateway
//   - [github.com/wirefit/wirefit/rpc/connectcodec] in connect-go v1
//   - [github.com/wirefit/wirefit/rpc/connectcodec/v2] in connect-go v2
//
// It is a module of its own so that the library requires none of those.
package rpc
