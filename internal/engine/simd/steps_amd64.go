//go:build !purego

package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// HasJSONKernels reports whether [WriteSteps] may be called. Like the field kernels, it only
// speeds up the encoder's own loops, which define the bytes.
func HasJSONKernels() bool { return useAVX2 && !mem.CheckBounds }

// WriteSteps goes on from the cursor, writes to buf[at:], all of which it may overwrite,
// and returns where the text ends. It leaves to the caller a string that is long or has
// invalid UTF-8, U+2028 or U+2029, some floats below 1e-6 or from 1e7 on, powers of two
// with over eight decimals, and what nests past [StepFrames].
//
//go:noescape
func WriteSteps(buf []byte, at int, cursor *Cursor, rules *Escapes) (end int)
