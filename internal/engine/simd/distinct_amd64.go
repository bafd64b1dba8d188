//go:build !purego

package simd

// SkipDistinct is [SkipValue] for an array or an object in which no object has two names with
// the same bytes. It may also fail for any other reason, so a failure tells nothing.
//
//go:noescape
func SkipDistinct(s string, i, maxDepth int) (end int, spaced bool)

//nolint:unused // only the assembly calls it
func skipDistinctGo(string, int, int) (end int, spaced bool) { return -1, false }
