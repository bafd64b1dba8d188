//go:build !linux && !darwin

package simd

import "testing"

// fenced returns plain memory, for want of guard pages.
func fenced(testing.TB) []byte { return make([]byte, fencedSize) }
