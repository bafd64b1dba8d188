// Package simd holds the byte kernels of the codecs.
//
// Each kernel has a twin in pure Go, named after it with the suffix Go, that
// defines its behaviour. On amd64 the exported name is assembly, generated
// from _gen, which jumps to the twin when the CPU lacks AVX2 or the input is
// of a rare kind. Deciding there, and not in a Go wrapper too large to inline,
// keeps a kernel one call away. The purego tag leaves the assembly out.
//
// No kernel reads outside its input.
package simd

//go:generate go -C _gen run . -out ../kernels_amd64.s -pkg simd

// Path names the kernels in use: "avx2" or "go".
func Path() string {
	if useAVX2 {
		return "avx2"
	}
	return "go"
}
