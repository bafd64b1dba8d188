// Package claims_test tests the claims in docs/performance.md#common-claims-tested that
// the wirefit command does not measure. Each benchmark compares ways of doing one thing.
package claims_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

var errBad = errors.New("bad input")

// callDepth is the number of calls between a failure and its handler, as in a decoder.
const callDepth = 3

//go:noinline
func failByError(depth int) error {
	if depth == 0 {
		return errBad
	}
	return failByError(depth - 1)
}

//go:noinline
func failByPanic(depth int) {
	if depth == 0 {
		panic(errBad)
	}
	failByPanic(depth - 1)
}

func recovered() (err error) {
	defer func() { err, _ = recover().(error) }()
	failByPanic(callDepth)
	return nil
}

func BenchmarkFailure(b *testing.B) {
	run := func(name string, fail func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if fail() == nil {
					b.Fatal("no failure")
				}
			}
		})
	}
	run("error", func() error { return failByError(callDepth) })
	run("panic", recovered)
}

func BenchmarkCounter(b *testing.B) {
	var (
		mu       sync.Mutex
		locked   int64
		lockFree atomic.Int64
	)
	for _, variant := range []struct {
		name string
		add  func()
	}{
		{"atomic", func() { lockFree.Add(1) }},
		{"mutex", func() { mu.Lock(); locked++; mu.Unlock() }},
	} {
		b.Run("alone/"+variant.name, func(b *testing.B) {
			for b.Loop() {
				variant.add()
			}
		})
		b.Run("contended/"+variant.name, func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					variant.add()
				}
			})
		})
	}
}

// Each goroutine adds to a counter of its own, which shares a cache line or does not.
func BenchmarkPadding(b *testing.B) {
	const paddedStride = 128 / 8 // some processors fetch lines in pairs
	run := func(name string, stride int64) {
		b.Run(name, func(b *testing.B) {
			var next atomic.Int64
			counters := make([]atomic.Int64, 1024*paddedStride)
			b.RunParallel(func(pb *testing.PB) {
				own := &counters[next.Add(1)%1024*stride]
				for pb.Next() {
					own.Add(1)
				}
			})
		})
	}
	run("adjacent", 1)
	run("padded", paddedStride)
}

type (
	record [64]byte
	buffer [4096]byte
)

var escaped any

//go:noinline
func use(b []byte) { b[len(b)/2]++ }

func BenchmarkMemory(b *testing.B) {
	records, buffers := sync.Pool{New: func() any { return new(record) }}, sync.Pool{New: func() any { return new(buffer) }}
	for _, variant := range []struct {
		name string
		work func()
	}{
		{"64B/stack", func() { use(new(record)[:]) }},
		{"64B/heap", func() { r := new(record); use(r[:]); escaped = r }},
		{"64B/pool", func() { r := records.Get().(*record); *r = record{}; use(r[:]); records.Put(r) }},
		{"4KiB/stack", func() { use(new(buffer)[:]) }},
		{"4KiB/heap", func() { r := new(buffer); use(r[:]); escaped = r }},
		{"4KiB/pool", func() { r := buffers.Get().(*buffer); *r = buffer{}; use(r[:]); buffers.Put(r) }},
	} {
		b.Run(variant.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				variant.work()
			}
		})
	}
	_ = escaped
}
