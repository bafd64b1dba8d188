package rpctest

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	connect1 "connectrpc.com/connect"
	connect2 "connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
)

// The service echoes each message, in a unary call or in a bidirectional stream.
const (
	unaryPath  = "/test.Echo/One"
	streamPath = "/test.Echo/Many"
)

// A codec implements the codec interfaces of all three frameworks.
type codec interface {
	encoding.Codec
	connect1.Codec
	connect2.Codec
}

// An end has the options that choose the codecs of a server or a client, in each framework.
// The zero end has their own Protobuf codecs.
type end struct {
	grpcServer []grpc.ServerOption
	grpcCall   []grpc.CallOption
	v1Handler  []connect1.HandlerOption
	v1Client   []connect1.ClientOption
	v2         []connecthttp.Option
}

// using forces the codec in gRPC, so that one process can have a different one at each end.
// grpc_test.go tests registration, which is what users should do.
func using(c codec) end {
	return end{
		[]grpc.ServerOption{grpc.ForceServerCodec(c)}, []grpc.CallOption{grpc.ForceCodec(c)},
		[]connect1.HandlerOption{connect1.WithCodec(c)}, []connect1.ClientOption{connect1.WithCodec(c)},
		[]connecthttp.Option{connecthttp.WithCodecs(c)},
	}
}

// A client makes a call, or opens a stream.
type client[T any] struct {
	one  func(*T) (*T, error)
	many func() (stream, error)
}

type stream struct {
	send      func(any) error
	receive   func(any) error
	closeSend func() error
}

func echoStream[T any](receive, send func(any) error) error {
	for {
		m := new(T)
		if err := receive(m); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := send(m); err != nil {
			return err
		}
	}
}

func serveGRPC[T any](t *testing.T, e end) (addr string) {
	server := grpc.NewServer(e.grpcServer...)
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "test.Echo",
		Methods: []grpc.MethodDesc{{MethodName: "One", Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			m := new(T)
			return m, decode(m)
		}}},
		Streams: []grpc.StreamDesc{{StreamName: "Many", ClientStreams: true, ServerStreams: true, Handler: func(_ any, s grpc.ServerStream) error {
			return echoStream[T](s.RecvMsg, s.SendMsg)
		}}},
	}, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func dialGRPC[T any](t *testing.T, addr string, e end) client[T] {
	conn, err := grpc.NewClient("passthrough:///"+addr,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDefaultCallOptions(e.grpcCall...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return client[T]{
		one: func(in *T) (*T, error) {
			out := new(T)
			return out, conn.Invoke(t.Context(), unaryPath, in, out)
		},
		many: func() (stream, error) {
			s, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, streamPath)
			if err != nil {
				return stream{}, err
			}
			return stream{s.SendMsg, s.RecvMsg, s.CloseSend}, nil
		},
	}
}

func serveHTTP(t *testing.T, handler http.Handler) (addr string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func http2Client(t *testing.T) *http.Client {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func connect1Handler[T any](options ...connect1.HandlerOption) http.Handler {
	mux := http.NewServeMux()
	mux.Handle(unaryPath, connect1.NewUnaryHandlerSimple(unaryPath, func(_ context.Context, m *T) (*T, error) { return m, nil }, options...))
	mux.Handle(streamPath, connect1.NewBidiStreamHandler(streamPath, func(_ context.Context, s *connect1.BidiStream[T, T]) error {
		return echoStream[T](s.Conn().Receive, s.Conn().Send)
	}, options...))
	return mux
}

func serveConnect1[T any](t *testing.T, e end) string {
	return serveHTTP(t, connect1Handler[T](append(e.v1Handler, connect1.WithIdempotency(connect1.IdempotencyNoSideEffects))...))
}

func dialConnect1[T any](options ...connect1.ClientOption) func(*testing.T, string, end) client[T] {
	return func(t *testing.T, addr string, e end) client[T] {
		all := slices.Concat(options, e.v1Client, []connect1.ClientOption{connect1.WithIdempotency(connect1.IdempotencyNoSideEffects)})
		at := func(path string) *connect1.Client[T, T] {
			return connect1.NewClient[T, T](http2Client(t), "http://"+addr+path, all...)
		}
		unary := at(unaryPath)
		return client[T]{
			one: func(in *T) (*T, error) {
				out, err := unary.CallUnary(t.Context(), connect1.NewRequest(in))
				if err != nil {
					return nil, err
				}
				return out.Msg, nil
			},
			many: func() (stream, error) {
				s, err := at(streamPath).CallBidiStream(t.Context()).Conn()
				if err != nil {
					return stream{}, err
				}
				return stream{s.Send, s.Receive, s.CloseRequest}, nil
			},
		}
	}
}

var (
	unarySpec  = connect2.Spec{StreamType: connect2.StreamTypeUnary, Procedure: unaryPath, IdempotencyLevel: connect2.IdempotencyNoSideEffects}
	streamSpec = connect2.Spec{StreamType: connect2.StreamTypeBidi, Procedure: streamPath}
)

func serveConnect2[T any](t *testing.T, e end) string {
	echo := func(_ context.Context, _ connect2.Spec, s connect2.ServerStream) error {
		return echoStream[T](s.Receive, s.Send)
	}
	server, mux := connect2.NewServer(), http.NewServeMux()
	server.Register(connect2.Method{Spec: unarySpec, Handler: echo}, connect2.Method{Spec: streamSpec, Handler: echo})
	connecthttp.Mount(mux, server, e.v2...)
	return serveHTTP(t, mux)
}

func dialConnect2[T any](options ...connecthttp.Option) func(*testing.T, string, end) client[T] {
	return func(t *testing.T, addr string, e end) client[T] {
		conn := connect2.NewClient(connecthttp.NewTransport(http2Client(t), "http://"+addr, slices.Concat(e.v2, options)...))
		return client[T]{
			one: func(in *T) (*T, error) {
				out := new(T)
				return out, conn.CallUnary(t.Context(), unarySpec, in, out)
			},
			many: func() (stream, error) {
				s, err := conn.CallClientStream(t.Context(), streamSpec)
				if err != nil {
					return stream{}, err
				}
				return stream{s.Send, s.Receive, s.CloseSend}, nil
			},
		}
	}
}
