//go:build !purego

package simd

func path() string {
	if useAVX2 {
		return "avx2"
	}
	return "go"
}
