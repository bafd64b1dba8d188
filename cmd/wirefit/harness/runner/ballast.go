package runner

import "unsafe"

// A Ballast simulates the live heap of a service: objects, linked by pointers, that every
// garbage collection has to mark.
type Ballast struct {
	left, right *Ballast
	_           [6]uint64
}

// NewBallast returns a balanced tree that occupies size bytes.
func NewBallast(size int) *Ballast {
	return grow(size / int(unsafe.Sizeof(Ballast{})))
}

func grow(nodes int) *Ballast {
	if nodes == 0 {
		return nil
	}
	left := (nodes - 1) / 2
	return &Ballast{left: grow(left), right: grow(nodes - 1 - left)}
}
