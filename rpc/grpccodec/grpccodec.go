// Package grpccodec makes [github.com/wirefit/wirefit/proto] the Protobuf codec of grpc-go,
// with gRPC's pooled buffers in both directions:
//
//	func init() { grpccodec.Register() }
//
// The Content-Type stays application/grpc, so the other end needs no change. The codec takes
// generated messages, such as those of health checks and reflection, and plain structs with
// protobuf tags.
package grpccodec

import (
	"context"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto" // being an import, it registers its codec first
	"google.golang.org/grpc/mem"

	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// Register replaces grpc-go's Protobuf codec with that of the zero Config, for every server and
// client in the process. Call it from an init function, since gRPC's registry has no lock.
func Register() { encoding.RegisterCodecV2(must.Get(New(proto.Config{}))) }

// A Codec is an [encoding.CodecV2]. It is immutable and safe for concurrent use. The zero
// Codec is not usable: get one from [New].
type Codec struct {
	codec   *proto.Codec
	aliased bool
}

// New returns a Codec for [encoding.RegisterCodecV2], or an error that names the invalid
// field of config.
//
// Once registered, the Config also holds for the clients in your dependencies, so limit sizes
// with grpc.MaxRecvMsgSize and not with MaxSize. Every Ownership is safe: with Aliased, values
// point into a copy of the message.
func New(config proto.Config) (*Codec, error) {
	codec, err := proto.New(config)
	if err != nil {
		return nil, err
	}
	return &Codec{codec, config.Ownership == proto.Aliased}, nil
}

// Name returns "proto".
func (c *Codec) Name() string { return grpcproto.Name }

// Marshal returns the encoding of v. Unless that is small, it is in a buffer of
// [mem.DefaultBufferPool], which the caller frees.
func (c *Codec) Marshal(v any) (mem.BufferSlice, error) {
	out := new(message)
	if err := c.codec.MarshalWrite(context.Background(), out, v); err != nil {
		return nil, err
	}
	return out[:], nil
}

// A message takes the one Write of MarshalWrite. That tells the size of the buffer to get,
// which would otherwise take a pass of its own.
type message [1]mem.Buffer

func (m *message) Write(data []byte) (int, error) {
	m[0] = mem.Copy(data, mem.DefaultBufferPool())
	return len(data), nil
}

// Unmarshal decodes data into v, which never points into those buffers. It does not free them.
func (c *Codec) Unmarshal(data mem.BufferSlice, v any) error {
	// A message with gogo's method decodes itself, and some of those keep their input.
	if _, decodesItself := v.(interface{ Unmarshal([]byte) error }); decodesItself || c.aliased {
		return c.codec.Unmarshal(data.Materialize(), v)
	}
	whole := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer whole.Free()
	return c.codec.Unmarshal(whole.ReadOnlyData(), v)
}
