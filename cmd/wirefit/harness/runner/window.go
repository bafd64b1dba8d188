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

// A codec that allocates little may take seconds to cause a collection. Once its
// window has lasted this many times as long as a collection takes, the collection
// is forced instead, which overcharges it by 1/patience at most.
const patience = 30

// A method is how an operation is timed.
type method struct {
	least     time.Duration // of a window
	threads   int
	collector protocol.Collector
	period    int // messages between two forced collections
}

func (w Work) time(seed uint64, m method) (decode, encode *protocol.Timing, err error) {
	if w.parallel {
		m.threads = runtime.GOMAXPROCS(0)
	}
	if len(w.Wire) > 0 {
		if decode, err = m.measure(w.Decoding(seed)); err != nil {
			return nil, nil, fmt.Errorf("decode: %w", err)
		}
	}
	if len(w.Sources) > 0 {
		encoding, err := w.Encoding(seed)
		if err == nil {
			encode, err = m.measure(encoding)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("encode: %w", err)
		}
	}
	return decode, encode, nil
}

// measure times the first call, warms up, and times one window.
func (m method) measure(r *Rotation) (*protocol.Timing, error) {
	start := time.Now()
	if _, err := r.Step(); err != nil {
		return nil, err
	}
	first := time.Since(start)
	// Codecs compile lazily, so warming up means seeing every message.
	for r.next != 0 || time.Since(start) < m.least/8 {
		if _, err := r.Step(); err != nil {
			return nil, err
		}
	}
	timing, err := m.window(r)
	timing.FirstCall = float64(first)
	return &timing, err
}

func (m method) window(r *Rotation) (protocol.Timing, error) {
	if m.collector == protocol.GCOn {
		return m.collected(r)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC()
	if m.collector == protocol.GCOff {
		return m.uncollected(r)
	}
	return m.forced(r)
}

// collected runs from the end of one collection to the end of a later one. On small
// messages a collection costs as much as thousands of calls, so a window of
// fixed length would swing with each one that it caught or missed; whole cycles
// charge every call its share.
func (m method) collected(r *Rotation) (protocol.Timing, error) {
	collection, err := settleHeap(r)
	if err != nil {
		return protocol.Timing{}, err
	}
	var t tally
	cycles := newCycleWatch()
	err = t.add(r, m.threads, func() (int64, error) { return cycles.run(r, m.least, max(m.least, patience*collection)) })
	return t.timing(r), err
}

// A tally sums the parts of a window for which the clock ran.
type tally struct {
	cpu, wall     time.Duration
	allocs, bytes uint64
	collections   uint32
	done          int64 // bytes of messages
}

// add times work, which returns the bytes that it handled, with r turning on any other threads.
func (t *tally) add(r *Rotation, threads int, work func() (int64, error)) error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start, startCPU := time.Now(), cputime.Now()

	others := startCrew(r, threads-1)
	done, err := work()
	theirs, theirErr := others.stop()

	t.cpu += cputime.Now() - startCPU
	t.wall += time.Since(start)
	runtime.ReadMemStats(&after)
	t.allocs += after.Mallocs - before.Mallocs
	t.bytes += after.TotalAlloc - before.TotalAlloc
	t.collections += after.NumGC - before.NumGC
	t.done += done + theirs
	return errors.Join(err, theirErr)
}

// short reports whether a window has yet to last long enough or to cover every message.
func (t *tally) short(r *Rotation, least time.Duration) bool {
	return t.wall < least || t.done < int64(r.total)
}

func (t *tally) timing(r *Rotation) protocol.Timing {
	// The last pass is partial. Counting bytes keeps it from mattering whether
	// it held the large messages or the small.
	messages := float64(t.done) / r.MeanSize()
	return protocol.Timing{
		CPU:         float64(t.cpu) / messages,
		Wall:        float64(t.wall) / messages,
		Allocs:      float64(t.allocs) / messages,
		Bytes:       float64(t.bytes) / messages,
		Collections: float64(t.collections),
	}
}

// run turns r for at least the given time and over every message, and then until a
// collection ends, which it forces at limit. It returns the bytes handled.
func (w *cycleWatch) run(r *Rotation, least, limit time.Duration) (done int64, err error) {
	for start := time.Now(); ; {
		size, err := r.batch()
		if err != nil {
			return 0, err
		}
		done += size
		switch collected, elapsed := w.advanced(), time.Since(start); {
		case elapsed < least || done < int64(r.total):
		case collected:
			return done, nil
		case elapsed >= limit:
			runtime.GC()
			return done, nil
		}
	}
}

// settleHeap ends a collection cycle and returns the CPU time that this took. It
// leaves the heap with the pages that the next cycle needs, as they are in a
// service that has run for a while.
func settleHeap(r *Rotation) (time.Duration, error) {
	cost := collect()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	// The bound is for GOGC=off, where the goal is infinite.
	goal := min(m.NextGC, 8*m.HeapAlloc)
	if m.HeapSys-m.HeapReleased >= goal {
		return cost, nil
	}
	return reserve(r, goal+goal/8-m.HeapAlloc)
}

// reserve has the system supply size bytes of pages, so that a window does not time
// page faults, and frees them with a collection whose CPU time it returns.
func reserve(r *Rotation, size uint64) (time.Duration, error) {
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
