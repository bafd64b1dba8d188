package runner

import (
	"errors"
	"sync"
	"sync/atomic"
)

// A crew is goroutines that go round a rotation beside the one that watches the
// clock, each from another message.
type crew struct {
	done    atomic.Int64 // bytes
	stopped atomic.Bool
	wg      sync.WaitGroup
	errs    []error
}

func startCrew(r *Rotation, size int) *crew {
	c := &crew{errs: make([]error, size)}
	for i := range size {
		own := *r
		own.next = (r.next + (i+1)*len(r.order)/(size+1)) % len(r.order)
		c.wg.Go(func() { c.errs[i] = c.work(own) })
	}
	return c
}

func (c *crew) work(r Rotation) error {
	for !c.stopped.Load() {
		done, err := r.batch()
		if err != nil {
			return err
		}
		c.done.Add(done)
	}
	return nil
}

// stop waits for the batches in hand, and returns the bytes of all.
func (c *crew) stop() (int64, error) {
	c.stopped.Store(true)
	c.wg.Wait()
	return c.done.Load(), errors.Join(c.errs...)
}
