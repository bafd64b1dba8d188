// Orders is an example service that serves one set of plain structs to gRPC clients, and
// to HTTP clients as JSON, MessagePack or Protobuf.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// shutdownTimeout is how long requests in progress may take to finish at shutdown.
const shutdownTimeout = 10 * time.Second

func main() {
	httpAddr := flag.String("http", "127.0.0.1:8080", "serve HTTP at this `address`")
	grpcAddr := flag.String("grpc", "127.0.0.1:9090", "serve gRPC at this `address`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C does not wait
	if err := run(ctx, *httpAddr, *grpcAddr, slog.Default()); err != nil {
		fmt.Fprintln(os.Stderr, "orders:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, httpAddr, grpcAddr string, log *slog.Logger) error {
	httpListener, err := net.Listen("tcp", httpAddr)
	if err != nil {
		return fmt.Errorf("-http: %w", err)
	}
	defer httpListener.Close()
	grpcListener, err := net.Listen("tcp", grpcAddr)
	if err != nil {
		return fmt.Errorf("-grpc: %w", err)
	}
	defer grpcListener.Close()
	log.Info("listening", "http", httpListener.Addr(), "grpc", grpcListener.Addr())
	return serve(ctx, httpListener, grpcListener, log)
}

// serve runs both servers until ctx ends or either fails, and then lets the requests in
// progress finish.
func serve(ctx context.Context, httpListener, grpcListener net.Listener, log *slog.Logger) error {
	orders := newStore()
	httpServer, err := newHTTPServer(orders, log)
	if err != nil {
		return err
	}
	grpcServer := newGRPCServer(orders, log)
	failed := make(chan error, 2)
	go func() { failed <- httpServer.Serve(httpListener) }()
	go func() { failed <- grpcServer.Serve(grpcListener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	log.Info("shutting down")
	deadline, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	context.AfterFunc(deadline, grpcServer.Stop)
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(grpcServer.GracefulStop)
	return errors.Join(err, httpServer.Shutdown(deadline), httpServer.Close())
}
