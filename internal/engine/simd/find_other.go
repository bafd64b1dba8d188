//go:build !amd64 || purego

package simd

// Find is the kernel that [findGo] defines.
func Find(s string, i, maxDepth int, path []Step) (at, taken int) {
	return findGo(s, i, maxDepth, path)
}
