package runner

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/wirefit/wirefit/harness/cputime"
	"github.com/wirefit/wirefit/harness/protocol"
)

// A codec that allocates little may take seconds to cause a collection. Once its
// window has lasted this many times as long as a collection takes, the collection
// is forced instead, which overcharges it by 1/patience at most.
const patience = 30

func (w Work) time(seed uint64, least time.Duration) (decode, encode *protocol.Timing, err error) {
	threads := 1
	if w.parallel {
		threads = runtime.GOMAXPROCS(0)
	}
	if len(w.Wire) > 0 {
		if decode, err = measure(w.Decoding(seed), least, threads); err != nil {
			return nil, nil, fmt.Errorf("decode: %w", err)
		}
	}
	if len(w.Sources) > 0 {
		encoding, err := w.Encoding(seed)
		if err == nil {
			encode, err = measure(encoding, least, threads)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("encode: %w", err)
		}
	}
	return decode, encode, nil
}

// measure times the first call, warms up, and times one window.
func measure(r *Rotation, least time.Duration, threads int) (*protocol.Timing, error) {
	start := time.Now()
	if _, err := r.Step(); err != nil {
		return nil, err
	}
	first := time.Since(start)
	// Codecs compile lazily, so warming up means seeing every message.
	for r.next != 0 || time.Since(start) < least/8 {
		if _, err := r.Step(); err != nil {
			return nil, err
		}
	}
	timing, err := window(r, least, threads)
	timing.FirstCall = float64(first)
	return &timing, err
}

// window runs from the end of one collection to the end of a later one. On small
// messages a collection costs as much as thousands of calls, so a window of
// fixed length would swing with each one that it caught or missed; whole cycles
// charge every call its share.
func window(r *Rotation, least time.Duration, threads int) (protocol.Timing, error) {
	collection, err := settleHeap(r)
	if err != nil {
		return protocol.Timing{}, err
	}
	var before, after runtime.MemStats
	cycles := newCycleWatch()
	runtime.ReadMemStats(&before)
	start, startCPU := time.Now(), cputime.Now()

	others := startCrew(r, threads-1)
	done, err := cycles.run(r, least, max(least, patience*collection))
	theirs, theirErr := others.stop()

	cpu, wall := cputime.Now()-startCPU, time.Since(start)
	runtime.ReadMemStats(&after)
	// The last pass is partial. Counting bytes keeps it from mattering whether
	// it held the large messages or the small.
	messages := float64(done+theirs) / r.MeanSize()
	return protocol.Timing{
		CPU:         float64(cpu) / messages,
		Wall:        float64(wall) / messages,
		Allocs:      float64(after.Mallocs-before.Mallocs) / messages,
		Bytes:       float64(after.TotalAlloc-before.TotalAlloc) / messages,
		Collections: float64(after.NumGC - before.NumGC),
	}, errors.Join(err, theirErr)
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
	filler := make([]byte, goal+goal/8-m.HeapAlloc)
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
	sample [1]metrics.Sample
	seen   uint64
}

func newCycleWatch() *cycleWatch {
	w := &cycleWatch{sample: [1]metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}}
	w.advanced()
	return w
}

// advanced reports whether a collection has finished since the last call.
func (w *cycleWatch) advanced() bool {
	metrics.Read(w.sample[:])
	last := w.seen
	w.seen = w.sample[0].Value.Uint64()
	return w.seen != last
}
