package main

import (
	"context"
	"log/slog"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/status"

	"github.com/wirefit/wirefit/rpc/grpccodec"
)

const getOrderMethod = "/shop.Orders/GetOrder"

// init replaces gRPC's Protobuf codec in the whole process.
func init() { grpccodec.Register() }

// ordersServer is the service of orders.proto.
type ordersServer interface {
	GetOrder(context.Context, *GetOrderRequest) (*Order, error)
}

type service struct{ store *store }

func (s service) GetOrder(_ context.Context, req *GetOrderRequest) (*Order, error) {
	order, ok := s.store.get(req.ID)
	if !ok {
		return nil, status.Error(codes.NotFound, "no such order")
	}
	return order, nil
}

func newGRPCServer(s *store, log *slog.Logger) *grpc.Server {
	logCall := func(ctx context.Context, req any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		resp, err := next(ctx, req)
		log.Info("call", "method", info.FullMethod, "format", grpcproto.Name, "err", err)
		return resp, err
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(logCall))
	// With plain structs there is no generated code to describe the service.
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "shop.Orders",
		HandlerType: (*ordersServer)(nil),
		Methods:     []grpc.MethodDesc{{MethodName: "GetOrder", Handler: handleGetOrder}},
	}, service{s})
	return server
}

func handleGetOrder(server any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) { //nolint:revive // gRPC sets the order
	req := new(GetOrderRequest)
	if err := decode(req); err != nil {
		return nil, err
	}
	call := func(ctx context.Context, req any) (any, error) {
		return server.(ordersServer).GetOrder(ctx, req.(*GetOrderRequest))
	}
	if intercept == nil {
		return call(ctx, req)
	}
	return intercept(ctx, req, &grpc.UnaryServerInfo{Server: server, FullMethod: getOrderMethod}, call)
}
