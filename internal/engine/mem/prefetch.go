package mem

import "unsafe"

// prefetchNext follows an allocation of n bytes at p. The allocator hands out objects of
// one size in the order of their addresses, from memory that has left the cache since
// the last collection. Fetching the next one now, while nothing waits for it, made
// calls on messages of 200 B to 2 KB about a tenth faster. It is only a hint.
func prefetchNext(p unsafe.Pointer, n int) {
	if n <= 4<<10 {
		prefetch(uintptr(p)+uintptr(n), n+n/8)
	}
}

// Prefetch fetches the start of s into the cache.
func Prefetch(s string) { prefetch(uintptr(unsafe.Pointer(unsafe.StringData(s))), min(len(s), 16<<10)) }
