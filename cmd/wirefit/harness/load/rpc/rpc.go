// Package rpc carries the echo service over gRPC, with grpc-go on both sides.
package rpc

import (
	"cmp"
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Transport makes unary calls on one connection.
var Transport = echo.Transport{Serve: serve, Dial: dial}

// Main is the body of a program.
var Main = Transport.Main

// stock is the codec that gRPC calls by itself, with buffers from its pool. It keeps
// that advantage here; any other is plugged in as a user would do it.
const stock = "protobuf-go"

const service, method = "wirefit.Echo", "Echo"

func serve(l net.Listener, job drive.Job, work runner.Work) error {
	options := []grpc.ServerOption{grpc.MaxRecvMsgSize(echo.MaxBytes)}
	if job.Codec != stock {
		options = append(options, grpc.ForceServerCodec(plugged{work.Codec}))
	}
	server := grpc.NewServer(options...)
	server.RegisterService(&grpc.ServiceDesc{ServiceName: service, Methods: []grpc.MethodDesc{{
		MethodName: method,
		Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			v := work.New()
			return v, decode(v)
		},
	}}}, nil)
	return server.Serve(l)
}

func dial(address string, job drive.Job, work runner.Work) (echo.Call, error) {
	force := grpc.ForceCodec(checked{plugged{work.Codec}})
	if job.Codec == stock {
		force = grpc.ForceCodecV2(checkedStock{encoding.GetCodecV2(proto.Name)})
	}
	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithNoProxy(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(force, grpc.MaxCallRecvMsgSize(echo.MaxBytes)))
	return func(ctx context.Context, v any, check func([]byte) error) error {
		r := &response{value: work.New(), check: check}
		err := conn.Invoke(ctx, "/"+service+"/"+method, v, r)
		return cmp.Or(r.verdict, err)
	}, err
}

// plugged is an [encoding.Codec], as each of Wirefit's own Codecs is.
type plugged struct{ codec codec.Codec }

func (plugged) Name() string                         { return proto.Name }
func (p plugged) Marshal(v any) ([]byte, error)      { return p.codec.Marshal(v) }
func (p plugged) Unmarshal(data []byte, v any) error { return p.codec.Unmarshal(data, v) }

// A response lets a client see the bytes, which only its codec is given.
type response struct {
	value   any
	check   func([]byte) error
	verdict error // kept here, since gRPC would pass on only its text
}

type checked struct{ encoding.Codec }

func (c checked) Unmarshal(data []byte, v any) error {
	r := v.(*response)
	r.verdict = r.check(data)
	return c.Codec.Unmarshal(data, r.value)
}

type checkedStock struct{ encoding.CodecV2 }

// Unmarshal joins the pieces as the stock codec would, which then need not.
func (c checkedStock) Unmarshal(data mem.BufferSlice, v any) error {
	r, whole := v.(*response), data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer whole.Free()
	r.verdict = r.check(whole.ReadOnlyData())
	return c.CodecV2.Unmarshal(mem.BufferSlice{whole}, r.value)
}
