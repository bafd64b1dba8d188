//go:build !amd64 || purego

package simd

// HasFieldKernels reports whether [PutFields] and [PackFields] are worth calling.
const HasFieldKernels = false

// PutFields leaves every field to its caller.
func PutFields(_ *byte, at int, _ *byte, _ []Put) (start, done int) { return at, 0 }

// PackFields leaves every field to its caller.
func PackFields(_ []byte, at int, _ *byte, _ []Pack) (end, done, omitted int) {
	return at, 0, 0
}
