//go:build !amd64 || purego

package simd

import "unsafe"

// CanPut reports whether [PutFields] is worth calling.
const CanPut = false

// PutFields leaves every field to its caller.
func PutFields(_ unsafe.Pointer, at int, _ unsafe.Pointer, _ []Put) (start, done int) { return at, 0 }
