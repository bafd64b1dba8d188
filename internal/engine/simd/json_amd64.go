//go:build !purego

package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// HasJSONKernels reports whether [WriteSteps] and [ReadMembers] may be called. Like the field
// kernels, they only speed up the codec's own loops, which define the results.
func HasJSONKernels() bool { return useAVX2 && !mem.CheckBounds }

// WriteSteps goes on from the cursor, writes to buf[at:], all of which it may overwrite,
// and returns where the text ends. It leaves to the caller a string that is long or has
// invalid UTF-8, U+2028 or U+2029, a float below 1e-6 or from 2^53 on, some powers of two,
// and what nests past [StepFrames]. It passes values of
// at most about eight times the size of buf[at:].
//
//go:noescape
func WriteSteps(buf []byte, at int, cursor *Cursor, rules *Escapes) (end int)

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

// ReadUniqueMembers is [ReadMembers], but gives AtKey for a member whose Bit is in the reader's
// Seen, and takes keys in any order. It gives AtUnknown for every unknown value, just after
// the colon of a name that is ASCII without escapes.
//
//go:noescape
func ReadUniqueMembers(s string, i int, base *byte, reader *Reader, stores *Stores, text []byte) (end int)
