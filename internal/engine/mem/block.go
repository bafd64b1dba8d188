package mem

import (
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

const (
	// blockSize bounds what the values of one call share on the heap.
	blockSize = 512

	// Longer text that does not fit in the open block gets its own memory,
	// so that little of a block is ever wasted.
	maxShared = blockSize / 4

	// MaxText is the longest text that a hot loop should copy itself.
	MaxText = blockSize
)

// Take returns the address of n > 0 bytes for text at the front of the open block, which
// must have them to spare. The caller fills them, and may overwrite the spare bytes after
// them too.
func (a *Allocator) Take(n int) Pointer {
	a.front += n
	if CheckBounds {
		checkRange(0, uintptr(a.front), uintptr(a.back))
		return bounded(a.block, uintptr(a.back)).rest(uintptr(a.front - n))
	}
	return Pointer{p: unsafe.Add(a.block, a.front-n)}
}

// TakeUnchecked is Take at the back of the block, where Check does not look. The caller may
// not write past the n bytes.
func (a *Allocator) TakeUnchecked(n int) Pointer {
	a.back -= n
	if CheckBounds {
		return bounded(a.block, uintptr(a.size)).part(uintptr(a.back), uintptr(n))
	}
	return Pointer{p: unsafe.Add(a.block, a.back)}
}

// TryAllocScalar returns the address of a number of the given size at the back of the open
// block, for the caller to set, or nil if it does not fit. An arena's blocks take no
// booleans: once a block is reused, a stale pointer would find neither false nor true.
func (a *Allocator) TryAllocScalar(size int) Pointer {
	start := (a.back - size) & -size
	if start < a.front || size == 1 && a.arena != nil {
		return Pointer{}
	}
	a.back = start
	if CheckBounds {
		return bounded(a.block, uintptr(a.size)).part(uintptr(start), uintptr(size))
	}
	return Pointer{p: unsafe.Add(a.block, start)}
}

// Spare returns how many bytes are left in the open block.
func (a *Allocator) Spare() int { return a.back - a.front }

// Room returns the spare bytes of the open block, for a kernel to fill before Take takes them.
func (a *Allocator) Room() []byte {
	if a.front == a.back {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(a.block, a.front)), a.Spare())
}

func (a *Allocator) used() int { return a.size - a.Spare() }

// String returns input[start:end] as a string that the caller may keep. It may call Take.
func (a *Allocator) String(input string, start, end int) string {
	n := end - start
	switch {
	case n == 0:
		return ""
	case a.mode == ownership.Aliased:
		return input[start:end]
	case n <= 32 && start+32 <= len(input) && a.Spare() >= 32:
		// Two moves and no branch on the length. The next value overwrites the excess.
		to, from := a.Take(n), StringData(input).Add(uintptr(start))
		Copy32(to, from)
		return StringAt(to, n)
	case n > 32 && n <= maxShared && n <= a.Spare():
		to := a.Take(n)
		CopyLong(to, StringData(input).Add(uintptr(start)), n)
		return StringAt(to, n)
	}
	return a.CopyString(input[start:end], len(input)-end)
}

// CopyString is Copy for text, which goes into the open block whenever it fits.
func (a *Allocator) CopyString(s string, rest int) string {
	if len(s) > maxShared && len(s) <= MaxText && a.mode == ownership.Shared {
		if len(s) <= a.Spare() {
			b := a.takeBack(len(s))
			copy(b, s)
			return String(b)
		}
		if a.closed == 0 && a.missed < blockSize {
			a.missed, a.wasted = a.missed+int32(len(s)), int32(a.Spare())
		}
	}
	return String(a.Copy(s, rest))
}

// Bytes returns input[start:end] as bytes that the caller may keep, never nil.
func (a *Allocator) Bytes(input string, start, end int) []byte {
	if a.mode == ownership.Aliased && end > start {
		return Bytes(input[start:end])
	}
	return a.Copy(input[start:end], len(input)-end)
}

// Argument is Bytes for a user's method, which may keep them after an arena is reset.
func (a *Allocator) Argument(input string, start, end int) []byte {
	if a.arena == nil || a.mode == ownership.Aliased {
		return a.Bytes(input, start, end)
	}
	a.Charge(uint64(end - start))
	return Clone(Bytes(input[start:end]))
}

// Copy returns a copy of s, never nil and without spare capacity. Rest is the
// length of the input still to be decoded.
func (a *Allocator) Copy(s string, rest int) []byte {
	if len(s) == 0 || a.arena == nil && (len(s) > maxShared || a.mode != ownership.Shared) {
		a.Charge(uint64(len(s)))
		return Clone(Bytes(s))
	}
	if len(s) > a.Spare() {
		a.openBlock(len(s), rest)
	}
	b := a.takeBack(len(s))
	if len(s) > maxMove {
		Move(b, s)
	} else {
		copy(b, s)
	}
	return b
}

// Space returns n bytes with any content, for the caller to fill and keep.
func (a *Allocator) Space(n int) []byte {
	if a.arena == nil || n == 0 {
		a.Charge(uint64(n))
		return make([]byte, n)
	}
	if n > a.Spare() {
		a.openBlock(n, -1)
	}
	return a.takeBack(n)
}

// takeBack requires that n > 0 bytes are left in the open block.
func (a *Allocator) takeBack(n int) []byte {
	a.back -= n
	return unsafe.Slice((*byte)(unsafe.Add(a.block, a.back)), n)
}

// openBlock opens a block for n bytes and for what the rest of the input is
// likely to need. A rest that is not known is negative.
func (a *Allocator) openBlock(n, rest int) {
	a.wasted = int32(min(a.Spare(), blockSize))
	a.closeBlock()
	a.dropHeaders()
	switch had := a.closed; {
	case a.arena != nil:
		a.Expect(uint64(n))
		a.block, a.size = a.arena.now.block(n, n+min(max(rest, 0), max(a.input, a.closed)))
		a.back = a.size
	case had == 0:
		a.newBlock(max(n, a.density.first(a.input)))
	case rest < 0:
		a.newBlock(max(n+had/8, a.density.whole(a.input)-had))
	default: // in a stream, the rest includes later values
		a.newBlock(n + a.density.share(min(rest, max(a.input, 2*had))))
	}
}

// newBlock takes all the bytes that the runtime rounds the size up to, and at least 16.
func (a *Allocator) newBlock(size int) {
	if size <= 256 {
		size = (max(size, 1) + 15) &^ 15
		a.block = unsafe.Pointer(unsafe.SliceData(make([]byte, size)))
	} else {
		block := uncleared(min(size, blockSize))
		a.block, size = unsafe.Pointer(unsafe.SliceData(block)), cap(block)
	}
	a.back, a.size = size, size
	prefetchNext(a.block, a.size)
	if n := a.density.headersFor(size); n > 0 && !a.Limited() { // Begin may not charge
		a.openHeaders(n)
	}
}

func (a *Allocator) closeBlock() {
	if a.block == nil {
		return
	}
	if a.Accepted(); a.arena != nil {
		a.arena.now.text.free(a.block, a.front, a.back)
	}
	used := a.used()
	a.block, a.checked, a.front, a.back, a.size, a.closed = nil, 0, 0, 0, 0, a.closed+used
	a.Charge(uint64(used))
}

// Accepted reports whether Check, if there is one, accepts all that Take has placed so far.
func (a *Allocator) Accepted() bool {
	if a.Check != nil && a.front > a.checked {
		a.check()
	}
	return !a.rejected
}

func (a *Allocator) check() {
	if !a.Check(unsafe.String((*byte)(unsafe.Add(a.block, a.checked)), a.front-a.checked)) {
		a.rejected = true
	}
	a.checked = a.front
}
