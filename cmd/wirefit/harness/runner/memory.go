package runner

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"time"
)

const (
	peakCycles  = 3 // collections after which the heap has reached its working size
	peakTimeout = 100 * time.Millisecond
)

// memory returns the peak memory of a process that decodes and encodes messages in a loop,
// and the heap bytes that one decoded message keeps alive.
func (w Work) memory() (peak, retained float64, err error) {
	runtime.GC()
	cycles, start := newCycleWatch(), time.Now()
	for first := cycles.seen; cycles.seen < first+peakCycles && time.Since(start) < peakTimeout; cycles.advanced() {
		if err := w.roundTripAll(); err != nil {
			return 0, 0, err
		}
	}
	peak = peakMemory()
	retained, err = w.retained()
	return peak, retained, err
}

// roundTripAll decodes every message, and encodes it again if the codec has an encoder.
func (w Work) roundTripAll() error {
	for _, message := range w.Wire {
		v := w.New()
		err := w.Codec.Unmarshal(message, v)
		if err == nil && w.Codec.Marshal != nil {
			_, err = w.Codec.Marshal(v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// retained returns the heap bytes that one decoded value keeps alive. Each value is
// decoded from its own copy of the input, so the input counts if the value aliases it.
func (w Work) retained() (float64, error) {
	const minBytes = 64 << 10 // of messages, so that a few stray objects do not count
	size := max(len(bytes.Join(w.Wire, nil)), 16*len(w.Wire))
	values := make([]any, len(w.Wire)*(1+minBytes/size))
	before := liveHeap()
	for i := range values {
		values[i] = w.New()
		if err := w.Codec.Unmarshal(bytes.Clone(w.Wire[i%len(w.Wire)]), values[i]); err != nil {
			return 0, err
		}
	}
	after := liveHeap()
	runtime.KeepAlive(values)
	runtime.KeepAlive(w)
	return max(after-before, 0) / float64(len(values)), nil
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// peakMemory returns the peak resident set size on Linux, and elsewhere the memory that
// the runtime has obtained from the system. Getrusage is not used because it would include
// the parent process's peak.
func peakMemory() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kib float64
	if _, err := fmt.Sscan(string(rest), &kib); err == nil {
		return kib * 1024
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.Sys)
}
