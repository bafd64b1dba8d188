//go:build !purego

package simd

// asTwin runs f with the kernels off, so that twins call only twins.
func asTwin(f func()) {
	defer func(was bool) { useAVX2 = was }(useAVX2)
	useAVX2 = false
	f()
}

func skipAsTwin(s string, i, maxDepth int) (end int, spaced bool) {
	asTwin(func() { end, spaced = SkipValue(s, i, maxDepth) })
	return end, spaced
}
