//go:build !purego

package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// HasFieldKernels reports whether [PutFields] and [PackFields] are worth calling.
//
// They only speed up an encoder's own loop, which defines the bytes, so they have no Go
// fallbacks and may stop at any field. In assembly a run of fields takes no call for each
// string or nested struct, and no branch on a length.
//
// Both go into nested values by at most levels, which must not exceed [MaxLevels]. They
// stop at a string of [mem.LongPayload] bytes, at a nil element, for lack of room or of
// levels, and after 64 KiB or as many fields. They return how many fields they have dealt
// with. If the next is a slice, part is the size in memory of those of its elements that
// are written too. What was written of any other nested value is abandoned, and the last
// result is about its size.
//
// The checkbounds build leaves all fields to the encoder's loop, where it can check them.
const HasFieldKernels = !mem.CheckBounds

// PutFields writes fields of the struct at base, each before the last, starting before
// buf[at]. It may overwrite all of buf[:at], and returns where what it wrote starts. It
// also stops at invalid UTF-8, and at a time that a Timestamp cannot hold.
//
//go:noescape
func PutFields(buf *byte, at int, base *byte, steps *Put, levels int) (start, done, part, abandoned int)

// PackFields writes fields of the struct at base to buf[at:size], all of which it may
// overwrite, and returns where they end. For each that it leaves out it decrements
// buf[header]. If part is not zero, the key and the header of that slice are written.
//
//go:noescape
func PackFields(buf *byte, size, at, header int, base *byte, steps *Pack, levels int) (end, done, part, abandoned int)

//nolint:unused // the assembly jumps to it
func putFieldsAVX2(buf *byte, at int, base *byte, steps *Put, levels int) (start, done, part, abandoned int)

//nolint:unused // the assembly jumps to it
func putFieldsAVX512(buf *byte, at int, base *byte, steps *Put, levels int) (start, done, part, abandoned int)

//nolint:unused // the assembly jumps to it
func packFieldsAVX2(buf *byte, size, at, header int, base *byte, steps *Pack, levels int) (end, done, part, abandoned int)
