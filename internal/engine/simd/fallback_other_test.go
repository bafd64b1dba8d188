//go:build !amd64 || purego

package simd

// asTwin runs f. There is no switch here, so a NEON kernel stays itself.
func asTwin(f func()) { f() }

// skipAsTwin still calls the kernels for strings and space.
var skipAsTwin = skipValueGo
