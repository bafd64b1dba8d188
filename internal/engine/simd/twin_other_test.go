//go:build !amd64 || purego

package simd

// asTwin runs f. There is no switch here, so a twin may call other kernels.
func asTwin(f func()) { f() }
