//go:build !linux && !darwin

package simd

import "testing"

// guarded returns plain memory, since there are no guard pages here.
func guarded(testing.TB) []byte { return make([]byte, guardedSize) }
