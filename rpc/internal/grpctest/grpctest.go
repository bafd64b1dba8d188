// Package grpctest is a grpc-go server and client for tests. Neither chooses a codec, so
// they use those that their process has registered.
package grpctest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const (
	service = "test.Greeter"
	// seenHeader is the header in which the server returns the request's Content-Type.
	seenHeader = "seen-content-type"
)

// A Text is a plain struct, which grpc-go's own codec refuses. In Protobuf it has the
// bytes of a [wrapperspb.StringValue].
type Text struct {
	Value string `json:"value" protobuf:"1"`
}

// Serve serves a greeter, health checks and reflection on loopback. The greeter has two
// methods: Plain decodes and encodes a [Text], and Generated a [wrapperspb.StringValue].
func Serve(options ...grpc.ServerOption) (addr string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer(append([]grpc.ServerOption{
		grpc.UnaryInterceptor(func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if err := returnContentType(ctx); err != nil {
				return nil, err
			}
			return next(ctx, req)
		}),
		grpc.StreamInterceptor(func(server any, s grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
			if err := returnContentType(s.Context()); err != nil {
				return err
			}
			return next(server, s)
		}),
	}, options...)...)
	server.RegisterService(&grpc.ServiceDesc{ServiceName: service, Methods: []grpc.MethodDesc{
		{MethodName: "Plain", Handler: greeter(func(m *Text) *string { return &m.Value })},
		{MethodName: "Generated", Handler: greeter(func(m *wrapperspb.StringValue) *string { return &m.Value })},
	}}, nil)
	healthpb.RegisterHealthServer(server, health.NewServer())
	reflection.Register(server)
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String(), server.Stop, nil
}

func returnContentType(ctx context.Context) error {
	return grpc.SetHeader(ctx, metadata.MD{seenHeader: metadata.ValueFromIncomingContext(ctx, "content-type")})
}

func greeter[T any](text func(*T) *string) grpc.MethodHandler {
	return func(_ any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		m := new(T)
		if err := decode(m); err != nil {
			return nil, err
		}
		*text(m) = "hello, " + *text(m)
		return m, returnContentType(ctx)
	}
}

// A Client makes all its calls on one connection. Each of them checks the answer, and
// returns the Content-Type with which the request reached the server.
type Client struct{ *grpc.ClientConn }

// Dial returns a Client of the server at addr.
func Dial(addr string) (Client, error) {
	conn, err := grpc.NewClient("passthrough:///"+addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	return Client{conn}, err
}

// GreetPlain calls a method of the greeter with a [Text].
func (c Client) GreetPlain(ctx context.Context, method string, options ...grpc.CallOption) (string, error) {
	out := new(Text)
	return c.greet(ctx, method, &Text{"茶"}, out, &out.Value, options)
}

// GreetGenerated calls a method of the greeter with a generated message.
func (c Client) GreetGenerated(ctx context.Context, method string, options ...grpc.CallOption) (string, error) {
	out := new(wrapperspb.StringValue)
	return c.greet(ctx, method, wrapperspb.String("茶"), out, &out.Value, options)
}

func (c Client) greet(ctx context.Context, method string, in, out any, greeting *string, options []grpc.CallOption) (string, error) {
	var header metadata.MD
	if err := c.Invoke(ctx, "/"+service+"/"+method, in, out, append(slices.Clip(options), grpc.Header(&header))...); err != nil {
		return "", err
	}
	if *greeting != "hello, 茶" {
		return "", fmt.Errorf("the greeting is %q", *greeting)
	}
	return seen(header), nil
}

// CheckHealth makes a health check with grpc-go's own client.
func (c Client) CheckHealth(ctx context.Context) (string, error) {
	var header metadata.MD
	reply, err := healthpb.NewHealthClient(c).Check(ctx, new(healthpb.HealthCheckRequest), grpc.Header(&header))
	if err != nil {
		return "", err
	}
	if reply.GetStatus() != healthpb.HealthCheckResponse_SERVING {
		return "", fmt.Errorf("the server is %v", reply.GetStatus())
	}
	return seen(header), nil
}

// Reflect lists the services with grpc-go's own reflection client, whose messages have
// oneofs and are sent in a stream.
func (c Client) Reflect(ctx context.Context) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := reflectionpb.NewServerReflectionClient(c).ServerReflectionInfo(ctx)
	if err != nil {
		return "", err
	}
	sendErr := stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}})
	reply, err := stream.Recv()
	if err := errors.Join(sendErr, err); err != nil {
		return "", err
	}
	isGreeter := func(s *reflectionpb.ServiceResponse) bool { return s.GetName() == service }
	if !slices.ContainsFunc(reply.GetListServicesResponse().GetService(), isGreeter) {
		return "", fmt.Errorf("%s is not in %v", service, reply)
	}
	header, err := stream.Header()
	return seen(header), err
}

func seen(header metadata.MD) string { return strings.Join(header.Get(seenHeader), ", ") }
