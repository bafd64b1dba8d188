//go:build !amd64 || purego

package simd

// HasUnescape says whether [Unescape] may make progress in this build.
const HasUnescape = false

// Unescape leaves all of s to its caller.
func Unescape(*byte, string) (read, written int) { return 0, 0 }
