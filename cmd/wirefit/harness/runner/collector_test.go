package runner

import (
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

var garbage atomic.Pointer[byte]

// allocating returns a RoundRobin over 100 messages that each allocate size bytes.
func allocating(size int, calls *atomic.Int64) *RoundRobin {
	return stringWork(100, func(c *codec.Codec) {
		c.Unmarshal = func([]byte, any) error {
			if calls.Add(1); size > 0 {
				garbage.Store(&make([]byte, size)[0])
			}
			return nil
		}
	}).Decoding(1)
}

// limitMemory sets the memory limit to the process's current size plus headroom.
func limitMemory(t *testing.T, headroom int64) {
	debug.FreeOSMemory()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	before := debug.SetMemoryLimit(int64(m.Sys-m.HeapReleased) + headroom)
	t.Cleanup(func() { debug.SetMemoryLimit(before) })
}

func TestGCOffCollectsOnlyWithTheClockStopped(t *testing.T) {
	limitMemory(t, 48<<20)
	for _, size := range []int{0, 1024} {
		var calls atomic.Int64
		got, err := timer{minTime: 100 * time.Millisecond, threads: 1, collector: protocol.GCOff}.window(allocating(size, &calls))
		if err != nil || got.Collections != 0 || got.CPU <= 0 || math.Abs(got.Bytes-float64(size)) > 20 {
			t.Errorf("allocating %d bytes a message gave %+v, %v", size, got, err)
		}
	}
	if percent := debug.SetGCPercent(100); percent < 0 {
		t.Error("the collector was left off")
	}
}

func TestGCForcedCollectsOncePerPeriod(t *testing.T) {
	for _, threads := range []int{1, 3} {
		var calls atomic.Int64
		// A period allocates enough to start several collections if automatic GC were on.
		got, err := timer{minTime: time.Millisecond, threads: threads, collector: protocol.GCForced, period: 30}.window(allocating(1<<20, &calls))
		if timed := calls.Load() - 30; err != nil || timed < 100 || got.Collections != float64(timed)/30 {
			t.Errorf("%d threads: %d calls gave %+v, %v", threads, timed, got, err)
		}
	}
}

func TestACollectionAtTheCapIsAnError(t *testing.T) {
	limitMemory(t, 32<<20)
	for _, collector := range []protocol.Collector{protocol.GCOff, protocol.GCForced} {
		// One batch or one period allocates several times the headroom.
		_, err := timer{minTime: time.Millisecond, threads: 1, collector: collector, period: 8000}.window(allocating(32<<10, new(atomic.Int64)))
		if !errors.Is(err, errMemoryCap) {
			t.Errorf("%s: %v, want %v", collector, err, errMemoryCap)
		}
	}
}
