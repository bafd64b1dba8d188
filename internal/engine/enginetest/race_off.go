//go:build !race

package enginetest

// Race says that the race detector is on, under which pools drop values at
// random and allocation counts mean nothing.
const Race = false
