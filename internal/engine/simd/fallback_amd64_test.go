//go:build !purego

package simd

// asFallback runs f with the kernels off, so that the Go fallbacks call only one another.
func asFallback(f func()) {
	defer func(was bool) { useAVX2 = was }(useAVX2)
	useAVX2 = false
	f()
}

func skipAsFallback(s string, i, maxDepth int) (end int, spaced bool) {
	asFallback(func() { end, spaced = SkipValue(s, i, maxDepth) })
	return end, spaced
}
