package benchmark

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/goccy"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/sonic"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/sweep"
	"github.com/wirefit/wirefit/internal/cputime"
)

// BenchmarkSweep runs the points of a sweep, for use with a profiler. Its sub-benchmarks
// are named dimension/value/codec/operation. The peers of the binary formats need
// generated code, and are left to "wirefit sweep".
func BenchmarkSweep(b *testing.B) {
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	for _, d := range sweep.Dimensions() {
		for _, p := range d.Points {
			b.Run(fmt.Sprint(d.Name, "/", p.Value), func(b *testing.B) {
				t, sources := runner.Type{New: p.Maker()}, p.Messages(seed)
				run := func(name string, c codec.Codec) {
					b.Run(name, func(b *testing.B) { benchmarkPoint(b, c, t, sources) })
				}
				for _, c := range ours {
					run(c.name, c.Codec)
				}
				run("goccy", goccy.Codec)
				run("sonic", sonic.Codec)
			})
		}
	}
	runtime.KeepAlive(ballast)
}

func benchmarkPoint(b *testing.B, c codec.Codec, t runner.Type, sources [][]byte) {
	w, size := roundTripWork(b, c, t, sources)
	for _, op := range operations {
		b.Run(op.name, func(b *testing.B) {
			r, err := op.roundRobin(w, seed)
			if err != nil {
				b.Fatal(err)
			}
			runtime.GC()
			b.ReportAllocs()
			start := cputime.Now()
			for b.Loop() {
				if _, err := r.Step(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(cputime.Now()-start)/float64(b.N)/size, "cpu-ns/B")
		})
	}
}
