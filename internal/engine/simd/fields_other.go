//go:build !amd64 || purego

package simd

// HasFieldKernels reports whether [PutFields] and [PackFields] are worth calling.
const HasFieldKernels = false

// PutFields leaves every field to its caller.
func PutFields(_ *byte, at int, _ *byte, _ *Put, _ int) (start, done, part, abandoned int) {
	return at, 0, 0, 0
}

// PackFields leaves every field to its caller.
func PackFields(_ *byte, _, at, _ int, _ *byte, _ *Pack, _ int) (end, done, part, abandoned int) {
	return at, 0, 0, 0
}
