//go:build !amd64 || purego

package simd

// HasStepKernel reports whether [WriteSteps] may be called.
func HasStepKernel() bool { return false }

// WriteSteps exists only in assembly.
func WriteSteps([]byte, int, *Cursor, *Escapes) (end int) { panic("simd: no kernel for steps") }
