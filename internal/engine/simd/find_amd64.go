//go:build !purego

package simd

// Find is the kernel that [findGo] defines.
//
//go:noescape
func Find(s string, i, maxDepth int, path []Step) (at, taken int)
