// Package simd holds the byte kernels of the codecs.
//
// Each kernel has a Go fallback, named after it with the suffix Go, that defines its
// behaviour. On amd64 and arm64 the exported name is assembly, which jumps to the Go
// fallback when the input is of a rare kind or an amd64 CPU lacks AVX2. Deciding there,
// and not in a Go wrapper too large to inline, keeps a kernel one call away. The purego
// tag leaves the assembly out.
//
// [PutFields] and [PackFields] differ: they only speed up an encoder's loop on amd64 alone.
// [WriteSteps] and [ReadMembers] do the same for JSON's structs, lists and maps. They stop
// for what they do not handle, and go on from there once the codec has done that.
//
// On a CPU with AVX-512 (BW, VL, VBMI and VBMI2), an amd64 kernel branches to code for that
// where it is faster by a tenth; BenchmarkAVX512 compares the two.
//
// The amd64 kernels are generated from _gen. The generator has no arm64, so the
// NEON kernels are plain assembly, over the macros in neon_arm64.h.
//
// No kernel reads outside its input.
//
// The runtime cannot preempt assembly, so the kernels call [Yield] after every 64 KiB or so.
// [Escape], [Unescape], [WriteSteps] and [ReadMembers] do not: their callers must give them
// pieces, and yield in between. The field kernels return instead.
package simd

//go:generate go -C _gen run . -out ../kernels_amd64.s -pkg simd

// Path names the kernels in use: "avx512", "avx2", "neon" or "go".
func Path() string { return path() }
