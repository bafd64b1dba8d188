//go:build !purego

package mem

// prefetch asks the cache for n bytes at an address, which need not be valid.
func prefetch(at uintptr, n int)
