//go:build !purego

package simd

import "unsafe"

// CanPut reports whether [PutFields] is worth calling.
const CanPut = true

// PutFields writes fields of the struct at base, each before the last, starting before
// buf[at]. It may overwrite the 32 bytes before what it wrote. It returns where
// that starts, and how many fields it has dealt with.
//
// It only hastens the encoder's own loop, which defines the bytes, so it has no twin
// and may stop at any field. It does at a string of over 127 bytes, invalid UTF-8, a
// varint of over eight bytes, and for lack of room. In assembly there is no call for
// each string, and no branch on its length or on whether a number is zero.
//
//go:noescape
func PutFields(buf unsafe.Pointer, at int, base unsafe.Pointer, puts []Put) (start, done int)
