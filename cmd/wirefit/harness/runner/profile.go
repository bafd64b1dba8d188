package runner

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// profile runs the row's operation under the CPU profiler, and then under the heap
// profiler. A heap profile covers the whole life of a process, so this must be the
// process's only row, and it must have started with GODEBUG=memprofilerate=0.
func (w Work) profile(seed uint64, tm timer) (*protocol.Profiles, error) {
	if w.parallel {
		tm.threads = runtime.GOMAXPROCS(0)
	}
	r, err := w.Decoding(seed), error(nil)
	if len(w.Wire) == 0 {
		if r, err = w.Encoding(seed); err != nil {
			return nil, err
		}
	}
	if _, err := r.steps(len(r.order)); err != nil {
		return nil, err
	}
	p := new(protocol.Profiles)
	if p.CPU, err = tm.profileCPU(r); err != nil {
		return nil, err
	}
	return p, profileHeap(r, p)
}

func (tm timer) profileCPU(r *RoundRobin) ([]byte, error) {
	var out bytes.Buffer
	if err := pprof.StartCPUProfile(&out); err != nil {
		return nil, err
	}
	_, err := tm.window(r)
	pprof.StopCPUProfile()
	return out.Bytes(), err
}

// profileHeap profiles every allocation during whole passes over the messages. It also
// records the runtime's own allocation counters for the same passes.
func profileHeap(r *RoundRobin, p *protocol.Profiles) error {
	const (
		minMessages = 1000 // makes the runtime's own allocations negligible
		maxTime     = 200 * time.Millisecond
	)
	// The collections that end a window may have emptied the codec's pools.
	if _, err := r.steps(len(r.order)); err != nil {
		return err
	}
	var before, after runtime.MemStats
	tiny := newGauge("/gc/heap/tiny/allocs:objects")
	tiny.read()                   // the first reading allocates
	runtime.ReadMemStats(&before) // and this brings the gauge up to date
	tinyBefore := tiny.read()

	runtime.MemProfileRate = 1
	for start := time.Now(); p.Messages == 0 || p.Messages < minMessages && time.Since(start) < maxTime; p.Messages += len(r.order) {
		if _, err := r.steps(len(r.order)); err != nil {
			return err
		}
	}
	runtime.ReadMemStats(&after)
	p.Allocs, p.Bytes, p.Tiny = int64(after.Mallocs-before.Mallocs), int64(after.TotalAlloc-before.TotalAlloc), tiny.read()-tinyBefore

	runtime.GC() // publishes the records
	var out bytes.Buffer
	err := pprof.Lookup("allocs").WriteTo(&out, 0)
	p.Heap = out.Bytes()
	return err
}
