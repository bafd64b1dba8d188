//go:build !amd64 || purego

package simd

// SkipDistinct always fails where there is no kernel for it.
func SkipDistinct(string, int, int) (end int, spaced bool) { return -1, false }
