package marshal

import (
	"slices"
	"sync/atomic"

	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A small message that a field kernel can write whole needs no encoder. It is written
// directly: on the stack, or in the spare capacity of the slice that it is appended to. No
// user method runs there, so if the kernel stops, the call starts over with an encoder.

// The sizes of the buffers on the stack. There are two since a buffer has to be zeroed, and
// for one above Medium that takes longer than the pool does.
const (
	Small  = 256
	Medium = 1024
)

// MinSpare is the least spare capacity that is worth writing into directly.
const MinSpare = max(simd.PutSpace, simd.PackSpace) + 16

// A Hint remembers what buffer the recent values of a type have needed. The zero Hint says
// that the type is never written directly.
type Hint struct{ space atomic.Int32 }

// tooLarge is the space of a type for which the last direct attempt failed.
const tooLarge = -1

// Allow lets the type be written directly.
func (h *Hint) Allow() { h.space.Store(Small) }

// Space returns [Small], [Medium], or no more than zero if the call should take an encoder.
func (h *Hint) Space() int { return int(h.space.Load()) }

// Failed notes that a value could not be written in that space.
func (h *Hint) Failed(space int) {
	if space == Small {
		h.space.Store(Medium)
	} else {
		h.space.Store(tooLarge)
	}
}

// retryPeriod makes failed attempts rare, and with them the writes to a Hint, which all
// processors read.
const retryPeriod = 64

// Review notes that an encoder wrote n bytes for a value of the Hint's type. Now and then
// it gives a type whose values are small again another direct attempt.
func (s *State) Review(h *Hint, n int) {
	if h.Space() == tooLarge && n+s.Payloads.Size <= Medium-MinSpare {
		if s.reviews++; s.reviews%retryPeriod == 0 {
			h.space.Store(Medium)
		}
	}
}

// Extend is append. If dst must grow, it leaves enough to spare that a message of the same
// size can next be written directly.
func Extend(dst, message []byte) []byte {
	if len(message) > cap(dst)-len(dst) {
		dst = slices.Grow(dst, len(message)+MinSpare)
	}
	return append(dst, message...)
}

// Levels returns how deep a field kernel may go from a value that may nest depthLeft more
// levels, when n bytes are written. Near the limit that is left to the encoder, which counts
// levels and looks for cycles. So it is while the kernel has abandoned much of its work, or
// else each level around a value that it stops at would be written once more.
func (s *State) Levels(n, depthLeft int) int {
	if depthLeft <= CycleDepthLeft || s.Abandoned > n/4+Medium {
		return 0
	}
	return simd.MaxLevels
}
