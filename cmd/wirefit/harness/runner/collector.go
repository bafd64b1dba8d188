package runner

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

var errCap = errors.New(protocol.CapReached)

// A gauge reads one of the runtime's counts without stopping the world or allocating.
type gauge [1]metrics.Sample

func newGauge(name string) *gauge { return &gauge{{Name: name}} }

func (g *gauge) read() int64 {
	metrics.Read(g[:])
	return int64(g[0].Value.Uint64())
}

// softLimit is where the runtime starts to defend a memory cap. It aims at its limit
// and may overshoot, hence the margin.
func softLimit(memoryCap int64) int64 { return memoryCap - memoryCap/8 }

// holdCap keeps what the runtime takes from the system under a cap. The runtime's own
// limit yields to live data, so a watchdog ends a process that passes it all the same.
func holdCap(memoryCap int64) {
	debug.SetMemoryLimit(softLimit(memoryCap))
	go func() {
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			if metrics.Read(memory); int64(memory[0].Value.Uint64()-memory[1].Value.Uint64()) > memoryCap {
				fmt.Fprintln(os.Stderr, "fatal error:", errCap)
				os.Exit(1)
			}
		}
	}()
}

// uncollected is a window with no collection on the clock. After each stretch of
// allocation the clock stops, and the garbage is collected.
func (m method) uncollected(r *Rotation) (protocol.Timing, error) {
	// The runtime starts to collect from 70% of the way to its goal.
	stretch := min(protocol.Stretch, (newGauge("/gc/heap/goal:bytes").read()-newGauge("/gc/heap/live:bytes").read())/2)
	if stretch < 1<<20 {
		return protocol.Timing{}, errCap
	}
	if _, err := reserve(r, uint64(stretch)); err != nil {
		return protocol.Timing{}, err
	}
	allocated, automatic := newGauge("/gc/heap/allocs:bytes"), newDefence()
	var t tally
	for t.short(r, m.least) {
		full, deadline := allocated.read()+stretch, m.least-t.wall
		err := t.add(r, m.threads, func() (done int64, err error) {
			for start := time.Now(); ; {
				size, err := r.batch()
				done += size
				if err != nil || allocated.read() >= full || time.Since(start) >= deadline && t.done+done >= int64(r.total) {
					return done, err
				}
			}
		})
		runtime.GC() // also ends any cycle that the runtime began
		if err := errors.Join(err, automatic.check()); err != nil {
			return protocol.Timing{}, err
		}
	}
	return t.timing(r), nil
}

// forced is a window of whole periods, each of so many messages and one collection.
func (m method) forced(r *Rotation) (protocol.Timing, error) {
	automatic := newDefence()
	period := func() (int64, error) {
		done, err := r.share(m.period, m.threads)
		runtime.GC()
		return done, errors.Join(err, automatic.check())
	}
	_, err := period() // brings the heap to its size
	var t tally
	for err == nil && t.short(r, m.least) {
		err = t.add(r, 1, period)
	}
	return t.timing(r), err
}

// share divides at least n messages among goroutines, and returns the bytes handled.
func (r *Rotation) share(n, threads int) (done int64, err error) {
	each := (n + threads - 1) / threads
	if threads == 1 {
		return r.steps(each)
	}
	var wg sync.WaitGroup
	sizes, errs := make([]int64, threads), make([]error, threads)
	for i := range threads {
		own := *r
		r.next = (r.next + each) % len(r.order)
		wg.Go(func() { sizes[i], errs[i] = own.steps(each) })
	}
	wg.Wait()
	for _, size := range sizes {
		done += size
	}
	return done, errors.Join(errs...)
}

// A defence notices the collections that the runtime starts by itself. With GOGC off it
// does so only at the memory cap, and they would be timed as the codec's work.
type defence struct{ *cycleWatch }

func newDefence() defence { return defence{watchCycles("/gc/cycles/automatic:gc-cycles")} }

func (d defence) check() error {
	if d.advanced() {
		return errCap
	}
	return nil
}
