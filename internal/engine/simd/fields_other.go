//go:build !amd64 || purego

package simd

import "unsafe"

// HasFieldKernels reports whether [PutFields] and [PackFields] are worth calling.
const HasFieldKernels = false

// PutFields leaves every field to its caller.
func PutFields(_ unsafe.Pointer, at int, _ unsafe.Pointer, _ []Put) (start, done int) { return at, 0 }

// PackFields leaves every field to its caller.
func PackFields(_ []byte, at int, _ unsafe.Pointer, _ []Pack) (end, done, omitted int) {
	return at, 0, 0
}
