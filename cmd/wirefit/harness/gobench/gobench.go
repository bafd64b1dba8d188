// Package gobench runs the programs that "wirefit bench --keep" saves as plain Go benchmarks.
package gobench

import (
	"errors"
	"runtime"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Benchmark times decoding and encoding a row's messages. Like the command, it keeps a
// ballast on the heap and cycles through the messages.
func Benchmark(b *testing.B, c codec.Codec, types runner.Types, row protocol.Row) {
	w, err := runner.Open(c, types, row)
	if err != nil {
		b.Fatal(err)
	}
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	if len(w.Wire) > 0 {
		b.Run("decode", func(b *testing.B) { Loop(b, w.Decoding(1)) })
	}
	if len(w.Sources) > 0 {
		encoding, err := w.Encoding(1)
		if err != nil {
			b.Fatal(err)
		}
		b.Run("encode", func(b *testing.B) { Loop(b, encoding) })
	}
	runtime.KeepAlive(ballast)
}

// Loop runs r as the body of a benchmark.
func Loop(b *testing.B, r *runner.RoundRobin) {
	if _, err := r.Step(); errors.Is(err, errors.ErrUnsupported) { // the first call may compile
		b.Skip("the codec cannot take the type")
	}
	runtime.GC()
	b.ReportAllocs()
	b.SetBytes(int64(r.MeanSize()))
	for b.Loop() {
		if _, err := r.Step(); err != nil {
			b.Fatal(err)
		}
	}
}
