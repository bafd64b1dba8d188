package json

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"
)

// BenchmarkStopTheWorld reports how long the runtime waits for a goroutine that is in
// Valid. It needs two idle cores.
func BenchmarkStopTheWorld(b *testing.B) {
	const record = `{"id":1234567,"name":"a name","tags":["x","y"],"price":12.5},`
	data := slices.Concat([]byte("["), bytes.Repeat([]byte(record), 64<<20/len(record)), []byte("0]"))
	done, result := make(chan struct{}), make(chan []time.Duration)
	go func() { result <- stopTheWorldUntil(done) }()
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if !Valid(data) {
			b.Error("the input is not valid")
		}
	}
	close(done)
	waits := <-result
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)/2].Microseconds()), "median-wait-µs")
	b.ReportMetric(float64(waits[len(waits)-1].Microseconds()), "longest-wait-µs")
}

func stopTheWorldUntil(done <-chan struct{}) (waits []time.Duration) {
	var stats runtime.MemStats
	for {
		start := time.Now()
		runtime.ReadMemStats(&stats) // which stops the world
		waits = append(waits, time.Since(start))
		select {
		case <-done:
			return waits
		case <-time.After(5 * time.Millisecond):
		}
	}
}
