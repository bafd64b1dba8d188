package runner

import (
	"errors"
	"sync"
	"sync/atomic"
)

// A workerGroup is the extra goroutines of a parallel measurement. They run alongside the
// goroutine that checks the clock, each starting at a different message.
type workerGroup struct {
	done    atomic.Int64 // bytes
	stopped atomic.Bool
	wg      sync.WaitGroup
	errs    []error
}

func startWorkers(r *RoundRobin, size int) *workerGroup {
	g := &workerGroup{errs: make([]error, size)}
	for i := range size {
		local := *r
		local.next = (r.next + (i+1)*len(r.order)/(size+1)) % len(r.order)
		g.wg.Go(func() { g.errs[i] = g.work(local) })
	}
	return g
}

func (g *workerGroup) work(r RoundRobin) error {
	for !g.stopped.Load() {
		done, err := r.batch()
		if err != nil {
			return err
		}
		g.done.Add(done)
	}
	return nil
}

// stop waits for the current batches to finish, and returns the total bytes handled.
func (g *workerGroup) stop() (int64, error) {
	g.stopped.Store(true)
	g.wg.Wait()
	return g.done.Load(), errors.Join(g.errs...)
}
