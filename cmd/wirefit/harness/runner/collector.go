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

var errMemoryCap = errors.New(protocol.CapReached)

// A gauge reads one runtime metric without stopping the world or allocating.
type gauge [1]metrics.Sample

func newGauge(name string) *gauge { return &gauge{{Name: name}} }

func (g *gauge) read() int64 {
	metrics.Read(g[:])
	return int64(g[0].Value.Uint64())
}

// softLimit returns the runtime memory limit (GOMEMLIMIT) for a memory cap. It is lower
// than the cap because the runtime may overshoot its limit.
func softLimit(memoryCap int64) int64 { return memoryCap - memoryCap/8 }

// enforceMemoryCap keeps the memory that the runtime takes from the system under a cap.
// The runtime exceeds its soft limit when live data needs more, so a watchdog also ends
// the process if it passes the cap.
func enforceMemoryCap(memoryCap int64) {
	debug.SetMemoryLimit(softLimit(memoryCap))
	go func() {
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			if metrics.Read(memory); int64(memory[0].Value.Uint64()-memory[1].Value.Uint64()) > memoryCap {
				fmt.Fprintln(os.Stderr, "fatal error:", errMemoryCap)
				os.Exit(1)
			}
		}
	}()
}

// windowGCOff times a window that excludes garbage collection. Each time the codec has
// allocated a fixed budget, it stops the clock and collects.
func (tm timer) windowGCOff(r *RoundRobin) (protocol.Timing, error) {
	// The runtime starts to collect from 70% of the way to its goal.
	budget := min(protocol.Stretch, (newGauge("/gc/heap/goal:bytes").read()-newGauge("/gc/heap/live:bytes").read())/2)
	if budget < 1<<20 {
		return protocol.Timing{}, errMemoryCap
	}
	if _, err := prefault(r, uint64(budget)); err != nil {
		return protocol.Timing{}, err
	}
	allocated, automatic := newGauge("/gc/heap/allocs:bytes"), newAutoGCWatch()
	var t totals
	for t.incomplete(r, tm.minTime) {
		full, deadline := allocated.read()+budget, tm.minTime-t.wall
		err := t.add(r, tm.threads, func() (done int64, err error) {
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

// windowGCForced times a window made of whole periods. A period is tm.period messages
// followed by one forced collection.
func (tm timer) windowGCForced(r *RoundRobin) (protocol.Timing, error) {
	automatic := newAutoGCWatch()
	period := func() (int64, error) {
		done, err := r.parallelSteps(tm.period, tm.threads)
		runtime.GC()
		return done, errors.Join(err, automatic.check())
	}
	_, err := period() // untimed, to grow the heap to its working size
	var t totals
	for err == nil && t.incomplete(r, tm.minTime) {
		err = t.add(r, 1, period)
	}
	return t.timing(r), err
}

// parallelSteps divides at least n messages among goroutines, and returns the number of
// bytes handled.
func (r *RoundRobin) parallelSteps(n, threads int) (done int64, err error) {
	each := (n + threads - 1) / threads
	if threads == 1 {
		return r.steps(each)
	}
	var wg sync.WaitGroup
	sizes, errs := make([]int64, threads), make([]error, threads)
	for i := range threads {
		local := *r
		r.next = (r.next + each) % len(r.order)
		wg.Go(func() { sizes[i], errs[i] = local.steps(each) })
	}
	wg.Wait()
	for _, size := range sizes {
		done += size
	}
	return done, errors.Join(errs...)
}

// An autoGCWatch detects collections that the runtime starts by itself. With GOGC off
// these happen only at the memory limit, and would be timed as the codec's work.
type autoGCWatch struct{ *cycleWatch }

func newAutoGCWatch() autoGCWatch { return autoGCWatch{watchCycles("/gc/cycles/automatic:gc-cycles")} }

func (w autoGCWatch) check() error {
	if w.advanced() {
		return errMemoryCap
	}
	return nil
}
