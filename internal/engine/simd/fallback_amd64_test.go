//go:build !purego

package simd

// onEachPath runs f with each set of kernels that this CPU has.
func onEachPath(f func()) {
	f()
	if useAVX512 {
		defer func() { useAVX512 = true }()
		useAVX512 = false
		f()
	}
}

// asFallback runs f with the kernels off, so that the Go fallbacks call only one another.
func asFallback(f func()) {
	defer func(avx2, avx512 bool) { useAVX2, useAVX512 = avx2, avx512 }(useAVX2, useAVX512)
	useAVX2, useAVX512 = false, false
	f()
}

func skipAsFallback(s string, i, maxDepth int) (end int, spaced bool) {
	asFallback(func() { end, spaced = SkipValue(s, i, maxDepth) })
	return end, spaced
}
