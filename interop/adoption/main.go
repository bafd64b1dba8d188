//go:build interop && linux

// Adoption tests a prediction of wirefit bench. On a copy of examples/shop it takes a
// profile under load, predicts the saving of changing the import, makes that change, and
// measures the saving. Run it with make bench-adoption.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

type plan struct {
	clone           string
	rate            float64
	rounds          int
	window, profile time.Duration
}

func main() {
	var p plan
	flag.StringVar(&p.clone, "clone", ".", "the folder of Wirefit's clone")
	// A round rate keeps step with the kernel's timer tick, on which the profiler samples.
	// At 500 a second, one profile missed half of the CPU time.
	flag.Float64Var(&p.rate, "rate", 431, "requests a second")
	flag.IntVar(&p.rounds, "rounds", 10, "fresh processes of each build")
	flag.DurationVar(&p.window, "window", 4*time.Second, "length of the timed load on each")
	flag.DurationVar(&p.profile, "profile", 30*time.Second, "length of the CPU profile, in whole seconds")
	flag.Parse()
	if p.rate <= 0 || p.rounds < 1 || p.window <= 0 || p.profile < time.Second || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "adoption: want flags only, all above zero, with -profile at least 1s")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, p)
	if ctx.Err() != nil {
		os.Exit(130)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "adoption:", err)
		os.Exit(1)
	}
}
