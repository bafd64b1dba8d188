package simd

import "unicode/utf8"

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

// charStart returns the index of the character that s[i] belongs to. If there is none,
// the text is invalid wherever it is cut. It requires i >= 3.
func charStart(s string, i int) int {
	for back := range utf8.UTFMax {
		if utf8.RuneStart(s[i-back]) {
			return i - back
		}
	}
	return i
}

// nextPiece yields, and returns the end of the piece that starts at s[i].
func nextPiece(s string, i int) int {
	Yield()
	if len(s)-i <= pieceSize {
		return len(s)
	}
	return charStart(s, i+pieceSize)
}
