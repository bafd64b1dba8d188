//go:build !purego

package simd

// ReadMembers goes on from the reader's state at s[i], fills the values that start at base,
// and returns where it has stopped. The caller must then do the stores, in their order. It
// may cut s short anywhere.
//
// The kernel reads strings without escapes or invalid UTF-8, and numbers of up to 19 digits
// without an exponent. It may leave any value to the caller, and leaves all that do not fit.
//
//go:noescape
func ReadMembers(s string, i int, base *byte, reader *Reader, stores *Stores) (end int)
