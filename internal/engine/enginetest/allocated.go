package enginetest

import "runtime"

// Allocated returns the bytes that f allocates once plans and pools are warm.
func Allocated(f func()) uint64 {
	f()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
