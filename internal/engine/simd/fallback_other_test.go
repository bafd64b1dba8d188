//go:build !amd64 || purego

package simd

func onEachPath(f func()) { f() }

// asFallback runs f. There is no switch here, so the NEON kernels still run.
func asFallback(f func()) { f() }

// skipAsFallback still calls the kernels for strings and space.
var skipAsFallback = skipValueGo
