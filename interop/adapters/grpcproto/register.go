// Package grpcproto is the recipe of docs/services.md for Protobuf in gRPC. It is a
// package of its own, because importing it replaces the codec of the whole process.
package grpcproto

import (
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/proto" // registers first, so that ours replaces it

	"github.com/wirefit/wirefit/proto"
)

func init() {
	codec, err := proto.New(proto.Config{})
	if err != nil {
		panic(err)
	}
	encoding.RegisterCodec(codec)
}
