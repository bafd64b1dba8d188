// Registered is a gRPC server or client for tests, with wirefit/proto registered as its
// codec. It is a separate process, so that the test's process keeps grpc-go's codec.
//
//	registered               prints its address, and serves until its input ends
//	registered ADDR METHOD   calls the greeter with a plain struct, a health check and
//	                         reflection, and prints the Content-Type of each request
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/wirefit/wirefit/rpc/grpccodec"
	"github.com/wirefit/wirefit/rpc/internal/grpctest"
)

func init() { grpccodec.Register() }

func main() {
	err := errors.New("usage: registered [ADDR METHOD]")
	switch args := os.Args[1:]; len(args) {
	case 0:
		err = serve()
	case 2:
		err = call(args[0], args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	addr, stop, err := grpctest.Serve()
	if err != nil {
		return err
	}
	defer stop()
	fmt.Println(addr)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func call(addr, method string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	client, err := grpctest.Dial(addr)
	if err != nil {
		return err
	}
	defer client.Close()
	greet, greetErr := client.GreetPlain(ctx, method)
	health, healthErr := client.CheckHealth(ctx)
	reflection, reflectionErr := client.Reflect(ctx)
	fmt.Println(greet, health, reflection)
	return errors.Join(greetErr, healthErr, reflectionErr)
}
