// Benchcode writes the code that the Go benchmarks of the binary formats import:
// the copies of the types that the suite builds, with every generator's output.
// Run it from the root of the checkout, as "make bench-code" does.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "benchcode:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	standard := suite.Suite{Data: os.Getenv(suite.DataVariable)}
	l, err := build.Open(ctx, render.NewProgress(os.Stderr, 0))
	if err != nil {
		return err
	}
	defer l.Close()
	types, err := standard.Types(codecs.ProtoJSON) // which include those of the other three
	if err != nil {
		return err
	}
	return l.Generate(ctx, ".", types, codecs.Protobuf, codecs.MessagePack, codecs.ProtoJSON, codecs.Opaque)
}
