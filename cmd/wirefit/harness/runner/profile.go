package runner

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// profile does the row's one operation under the CPU profiler, and then under the heap
// profiler. A heap profile covers the life of a process, so this must be its only row,
// and it must have started with GODEBUG=memprofilerate=0.
func (w Work) profile(seed uint64, m method) (*protocol.Profiles, error) {
	if w.parallel {
		m.threads = runtime.GOMAXPROCS(0)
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
	if p.CPU, err = m.profileCPU(r); err != nil {
		return nil, err
	}
	return p, profileHeap(r, p)
}

func (m method) profileCPU(r *Rotation) ([]byte, error) {
	var out bytes.Buffer
	if err := pprof.StartCPUProfile(&out); err != nil {
		return nil, err
	}
	_, err := m.window(r)
	pprof.StopCPUProfile()
	return out.Bytes(), err
}

// profileHeap records every allocation of whole passes over the messages, which the
// runtime meanwhile counts by other means.
func profileHeap(r *Rotation, p *protocol.Profiles) error {
	const (
		enough = 1000 // messages, beside which the runtime's own allocations vanish
		long   = 200 * time.Millisecond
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
	for start := time.Now(); p.Messages == 0 || p.Messages < enough && time.Since(start) < long; p.Messages += len(r.order) {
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
