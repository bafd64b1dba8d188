//go:build !purego

package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// HasFieldKernels reports whether [PutFields] and [PackFields] are worth calling.
//
// They only speed up an encoder's own loop, which defines the bytes, so they have no Go
// fallbacks and may stop at any field. In assembly a run of fields takes no call for each
// string and no branch on a length, which made encoding records about a tenth faster.
//
// The checkbounds build leaves all fields to the encoder's loop, where it can check them.
const HasFieldKernels = !mem.CheckBounds

// PutFields writes fields of the struct at base, each before the last, starting before
// buf[at]. It may overwrite the [mem.Slack] bytes before what it wrote. It returns where
// that starts, and how many fields it has dealt with. It stops at a string of over 127
// bytes, invalid UTF-8, a varint of over eight bytes, and for lack of room.
//
//go:noescape
func PutFields(buf *byte, at int, base *byte, puts []Put) (start, done int)

// PackFields writes fields of the struct at base to buf[at:], all of which it may
// overwrite. It returns where they end, how many fields it has dealt with, and how many
// of those it left out. It stops at a string of over 255 bytes, a slice that is nil or has
// over 15 elements, a negative integer, and for lack of room.
//
//go:noescape
func PackFields(buf []byte, at int, base *byte, packs []Pack) (end, done, omitted int)
