//go:build interop

package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"
)

type plan struct {
	rounds         int
	window, warmup time.Duration
	seed           uint64
}

// A row is one line of the table.
type row struct {
	workload, operation string
	library             library
}

// A sample is what one process measured for a row.
type sample struct {
	window
	settled bool
}

// measure gives each library a fresh process in each round, in shuffled order.
func (p plan) measure(ctx context.Context, dir string, sets []dataset, progress io.Writer) (map[row][]sample, error) {
	samples := map[row][]sample{}
	random := rand.New(rand.NewPCG(p.seed, 0))
	for round := range p.rounds {
		fmt.Fprintf(progress, "round %d of %d\n", round+1, p.rounds)
		for _, i := range random.Perm(len(libraries)) {
			err := withProcess(ctx, libraries[i], dir, func(worker *process) error {
				return p.sampleAll(worker, libraries[i], sets, samples)
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return samples, nil
}

func (p plan) sampleAll(worker *process, lib library, sets []dataset, samples map[row][]sample) error {
	for _, s := range sets {
		for _, operation := range lib.operations() {
			r := row{s.name, operation, lib}
			settled, err := p.warm(worker, r)
			if err != nil {
				return err
			}
			w, err := worker.request(r.workload, r.operation, p.window)
			if err != nil {
				return err
			}
			samples[r] = append(samples[r], sample{w, settled})
		}
	}
	return nil
}

// warm runs half a window as a warm-up. With a JIT compiler it repeats that until the
// times settle or p.warmup has passed, and reports whether they settled.
func (p plan) warm(worker *process, r row) (bool, error) {
	var history []window
	for start := time.Now(); len(history) == 0 || time.Since(start) < p.warmup; {
		w, err := worker.request(r.workload, r.operation, p.window/2)
		if err != nil {
			return false, err
		}
		if history = append(history, w); !r.library.language.jit || settled(history) {
			return true, nil
		}
	}
	return false, nil
}

// settled reports whether the compiler was nearly idle in the last three windows, and none
// of them was much faster than the best earlier one. Times alone would mislead: they stay
// level while the optimizing compiler works through its queue. The JVM counts a
// compilation only when it ends, so a long one is detected as a second busy core.
func settled(history []window) bool {
	const recent, tolerance, cores = 3, 0.05, 1.5
	if len(history) <= recent {
		return false
	}
	earlier, last := history[:len(history)-recent], history[len(history)-recent:]
	best := earlier[0].cpu
	for _, w := range earlier {
		best = min(best, w.cpu)
	}
	return !slices.ContainsFunc(last, func(w window) bool {
		return w.cpu < best*(1-tolerance) || w.compiling > tolerance || w.cpu > cores*w.wall
	})
}
