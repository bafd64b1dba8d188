//go:build interop

// Timing runs two standard workloads through Go, Python and Java libraries, checks that
// all decode the same values, and prints one table of their times. Run it with make
// bench-languages, which installs and builds them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
	"github.com/wirefit/wirefit/proto"
)

// Roots brings the types of both workloads into one .proto file.
type Roots struct {
	Order model.Order `protobuf:"1"`
	Users model.Users `protobuf:"2"`
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == workerArg {
		exitOn(serve(os.Args[2], os.Args[3], os.Args[4]))
		return
	}
	var p plan
	flag.IntVar(&p.rounds, "rounds", 5, "fresh processes for each library")
	flag.DurationVar(&p.window, "window", 150*time.Millisecond, "minimum length of a timed window")
	flag.DurationVar(&p.warmup, "warmup", 4*time.Second, "longest wait for the JVM's times to settle, for each row")
	flag.Uint64Var(&p.seed, "seed", 1, "seed of the messages and of every order")
	schema := flag.Bool("schema", false, "print the .proto file of the workloads, and time nothing")
	flag.Parse()
	if p.rounds < 1 || p.window <= 0 || p.warmup < 0 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "timing: want flags only, with -rounds and -window above zero and -warmup not below")
		os.Exit(2)
	}
	if *schema {
		text, err := proto.Schema(Roots{}, "timing")
		exitOn(err)
		fmt.Print(text)
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, p, os.Stdout, os.Stderr)
	if ctx.Err() != nil {
		os.Exit(130)
	}
	stop()
	exitOn(err)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "timing:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, p plan, stdout, progress io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "wirefit-timing")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	sets, err := generate(p.seed)
	if err != nil {
		return err
	}
	if err := writeSets(dir, sets); err != nil {
		return err
	}
	fmt.Fprintln(progress, "checking values")
	versions := make([]string, len(libraries))
	for i, lib := range libraries {
		if versions[i], err = check(ctx, lib, dir, sets); err != nil {
			return err
		}
	}
	samples, err := p.measure(ctx, dir, sets, progress)
	if err != nil {
		return err
	}
	printSetup(stdout, p, sets, versions)
	return printTable(stdout, sets, samples)
}
