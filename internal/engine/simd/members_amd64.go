//go:build !purego

package simd

// ReadMembers goes on from the reader's state at s[i], fills the values that start at base,
// and returns where it has stopped. The caller must then do the stores, in their order. It
// may cut s short anywhere. Strings are copied to text, all of which may be overwritten.
//
// The kernel reads strings of under 256 bytes without escapes or invalid UTF-8, and numbers
// of up to 19 digits without an exponent. It may leave any value to the caller, and leaves
// all that do not fit.
//
//go:noescape
func ReadMembers(s string, i int, base *byte, reader *Reader, stores *Stores, text []byte) (end int)
