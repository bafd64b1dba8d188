package simd

// pieceSize is how much input a kernel passes between two calls of [Yield]. The runtime
// cannot preempt assembly, so the collector, and with it the whole program, waits that long.
// _gen/yield.go has the same constant.
const pieceSize = 64 << 10

// onYield is set by tests.
var onYield func()

// Yield lets the runtime preempt the goroutine, if it wants to. A loop that spends nearly
// all its time in kernels must call it.
//
//go:noinline
func Yield() {
	// The work is done by the stack check, which a function has only if it calls another.
	if onYield != nil {
		onYield()
	}
}
