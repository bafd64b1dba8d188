package runner

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"time"
)

const (
	peakCycles   = 3 // collections, by which the heap has reached its working size
	peakPatience = 100 * time.Millisecond
)

// memory returns the peak size of a process that decodes and encodes one message
// after another, and the heap that one decoded message keeps alive.
func (w Work) memory() (peak, retained float64, err error) {
	runtime.GC()
	cycles, start := newCycleWatch(), time.Now()
	for first := cycles.seen; cycles.seen < first+peakCycles && time.Since(start) < peakPatience; cycles.advanced() {
		if err := w.relay(); err != nil {
			return 0, 0, err
		}
	}
	peak = peakMemory()
	retained, err = w.retained()
	return peak, retained, err
}

// relay decodes every message, and encodes it again if the codec can.
func (w Work) relay() error {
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

// retained gives each value its own copy of the input, which counts if the value
// holds on to it.
func (w Work) retained() (float64, error) {
	const least = 64 << 10 // bytes of messages, so that a few stray objects do not count
	size := max(len(bytes.Join(w.Wire, nil)), 16*len(w.Wire))
	values := make([]any, len(w.Wire)*(1+least/size))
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

// peakMemory is the most that was resident on Linux, and elsewhere all that the
// runtime has asked of the system. Getrusage would count the parent's peak.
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
