//go:build !linux && !darwin

package simd

import "testing"

// guarded returns plain memory, for want of guard pages.
func guarded(testing.TB) []byte { return make([]byte, guardedSize) }
