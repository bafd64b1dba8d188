//go:build !amd64 || purego

package simd

// HasJSONKernels reports whether [WriteSteps] and [ReadMembers] may be called.
func HasJSONKernels() bool { return false }

// WriteSteps exists only in assembly.
func WriteSteps([]byte, int, *Cursor, *Escapes) (end int) { panic("simd: no kernel for steps") }

// ReadMembers exists only in assembly.
func ReadMembers(string, int, *byte, *Reader, *Stores, []byte) (end int) {
	panic("simd: no kernel for members")
}

// ReadUniqueMembers exists only in assembly.
func ReadUniqueMembers(string, int, *byte, *Reader, *Stores, []byte) (end int) {
	panic("simd: no kernel for members")
}
