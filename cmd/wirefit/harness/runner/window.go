package runner

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/internal/cputime"
)

// A codec that allocates little may take seconds to trigger a collection. Once its window
// has lasted forceGCAfter times as long as a collection takes, one is forced. That
// overstates the codec's time by at most 1/forceGCAfter.
const forceGCAfter = 30

// A codec that would run for skipGCAfter times as long as a collection takes before it
// triggers one, as in recycled memory, is not made to wait for any. That understates its time
// by at most 1/skipGCAfter.
const skipGCAfter = 300

// A timer holds the settings for timing an operation. One continuous measurement is called
// a window.
type timer struct {
	minTime   time.Duration // of a window
	threads   int
	collector protocol.Collector
	period    int // messages between two forced collections
}

func (w Work) time(seed uint64, tm timer) (decode, encode *protocol.Timing, err error) {
	if w.parallel {
		tm.threads = runtime.GOMAXPROCS(0)
	}
	if len(w.Wire) > 0 {
		if decode, err = tm.measure(w.Decoding(seed)); err != nil {
			return nil, nil, fmt.Errorf("decode: %w", err)
		}
	}
	if len(w.Sources) > 0 {
		encoding, err := w.Encoding(seed)
		if err == nil {
			encode, err = tm.measure(encoding)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("encode: %w", err)
		}
	}
	return decode, encode, nil
}

// measure times the first call, warms up, and times one window.
func (tm timer) measure(r *RoundRobin) (*protocol.Timing, error) {
	start := time.Now()
	if _, err := r.Step(); err != nil {
		return nil, err
	}
	first := time.Since(start)
	// Codecs compile lazily, so warming up means seeing every message.
	for r.next != 0 || time.Since(start) < tm.minTime/8 {
		if _, err := r.Step(); err != nil {
			return nil, err
		}
	}
	timing, err := tm.window(r)
	timing.FirstCall = float64(first)
	return &timing, err
}

func (tm timer) window(r *RoundRobin) (protocol.Timing, error) {
	if tm.collector == protocol.GCOn {
		return tm.windowGCOn(r)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC()
	if tm.collector == protocol.GCOff {
		return tm.windowGCOff(r)
	}
	return tm.windowGCForced(r)
}

// windowGCOn times a window from the end of one collection to the end of a later one. On
// small messages a collection costs as much as thousands of calls, so the result of a
// fixed-length window would depend on how many collections it happened to include. Whole
// GC cycles spread that cost evenly over the calls.
func (tm timer) windowGCOn(r *RoundRobin) (protocol.Timing, error) {
	collection, err := prepareHeap(r)
	if err != nil {
		return protocol.Timing{}, err
	}
	var t totals
	cycles := newCycleWatch()
	err = t.add(r, tm.threads, func() (int64, error) {
		// By now add has made the runtime count what was allocated before.
		return cycles.run(r, tm.minTime, max(tm.minTime, forceGCAfter*collection), watchAllocation(collection))
	})
	return t.timing(r), err
}

// watchAllocation returns a function that reports whether so little has been allocated since
// the call that collections can be neglected.
func watchAllocation(collection time.Duration) func(elapsed time.Duration) bool {
	// The live heap is the garbage that triggers a collection at GOGC=100. The bound keeps
	// the usual window under a higher GOGC.
	live, allocated := newGauge("/gc/heap/live:bytes").read(), newGauge("/gc/heap/allocs:bytes")
	perCycle, before := min(live, newGauge("/gc/heap/goal:bytes").read()-live), allocated.read()
	return func(elapsed time.Duration) bool {
		return float64(allocated.read()-before)*float64(skipGCAfter*collection) < float64(perCycle)*float64(elapsed)
	}
}

// totals sums the timed parts of a window.
type totals struct {
	cpu, wall     time.Duration
	allocs, bytes uint64
	collections   uint32
	done          int64 // bytes of messages
}

// add times work, which returns the bytes that it handled. Meanwhile threads-1 other
// goroutines run r.
func (t *totals) add(r *RoundRobin, threads int, work func() (int64, error)) error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start, startCPU := time.Now(), cputime.Now()

	others := startWorkers(r, threads-1)
	done, err := work()
	othersDone, othersErr := others.stop()

	t.cpu += cputime.Now() - startCPU
	t.wall += time.Since(start)
	runtime.ReadMemStats(&after)
	t.allocs += after.Mallocs - before.Mallocs
	t.bytes += after.TotalAlloc - before.TotalAlloc
	t.collections += after.NumGC - before.NumGC
	t.done += done + othersDone
	return errors.Join(err, othersErr)
}

// incomplete reports whether the window is still too short, or has not yet covered every
// message.
func (t *totals) incomplete(r *RoundRobin, minTime time.Duration) bool {
	return t.wall < minTime || t.done < int64(r.total)
}

func (t *totals) timing(r *RoundRobin) protocol.Timing {
	// The last pass is partial. Deriving the count from bytes makes the result independent
	// of whether that pass held the large messages or the small ones.
	messages := float64(t.done) / r.MeanSize()
	return protocol.Timing{
		CPU:         float64(t.cpu) / messages,
		Wall:        float64(t.wall) / messages,
		Allocs:      float64(t.allocs) / messages,
		Bytes:       float64(t.bytes) / messages,
		Collections: float64(t.collections),
	}
}

// run runs r for at least minTime and over every message, and then until a collection
// ends, unless none is due. At limit it forces that collection. It returns the bytes handled.
func (w *cycleWatch) run(r *RoundRobin, minTime, limit time.Duration, noneDue func(time.Duration) bool) (done int64, err error) {
	for start := time.Now(); ; {
		size, err := r.batch()
		if err != nil {
			return 0, err
		}
		done += size
		switch collected, elapsed := w.advanced(), time.Since(start); {
		case elapsed < minTime || done < int64(r.total):
		case collected, noneDue(elapsed):
			return done, nil
		case elapsed >= limit:
			runtime.GC()
			return done, nil
		}
	}
}

// prepareHeap runs a collection and returns the CPU time that it took. It leaves the heap
// with the pages that the next cycle needs already mapped, as they are in a long-running
// service.
func prepareHeap(r *RoundRobin) (time.Duration, error) {
	cost := collect()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	// The bound is for GOGC=off, where the goal is infinite.
	goal := min(m.NextGC, 8*m.HeapAlloc)
	if m.HeapSys-m.HeapReleased >= goal {
		return cost, nil
	}
	return prefault(r, goal+goal/8-m.HeapAlloc)
}

// prefault touches size bytes of new pages, so that a window does not time page faults. It
// frees them with a collection, and returns that collection's CPU time.
func prefault(r *RoundRobin, size uint64) (time.Duration, error) {
	filler := make([]byte, size)
	for i := 0; i < len(filler); i += os.Getpagesize() {
		filler[i] = 1
	}
	// Two collections with no call between them would empty the codec's pools.
	_, err := r.Step()
	return collect(), err
}

func collect() time.Duration {
	start := cputime.Now()
	runtime.GC()
	return cputime.Now() - start
}

// A cycleWatch notices finished collections without stopping the world.
type cycleWatch struct {
	cycles *gauge
	seen   int64
}

func newCycleWatch() *cycleWatch { return watchCycles("/gc/cycles/total:gc-cycles") }

func watchCycles(metric string) *cycleWatch {
	w := &cycleWatch{cycles: newGauge(metric)}
	w.advanced()
	return w
}

// advanced reports whether a collection has finished since the last call.
func (w *cycleWatch) advanced() bool {
	last := w.seen
	w.seen = w.cycles.read()
	return w.seen != last
}
