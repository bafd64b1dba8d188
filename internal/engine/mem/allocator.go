package mem

import (
	"slices"
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

const (
	// blockSize bounds what the values of one call share.
	blockSize = 512

	// Longer text that does not fit in the open block gets its own memory,
	// so that little of a block is ever wasted.
	maxShared = blockSize / 4

	// These bound the memory that a call allocates from lengths that its input declares:
	// budgetPerByte for each byte of input, plus minBudget.
	budgetPerByte, minBudget = 64, 4 << 10
)

// An Allocator supplies the memory of one call at a time. Text and tiny values without
// pointers go into blocks, and all else gets its own allocation. Nothing that it
// hands out is ever used again or shared with another call. The zero Allocator is
// ready for [Allocator.Begin].
type Allocator struct {
	block      unsafe.Pointer
	used, size int

	mode    ownership.Mode
	density *Density
	input   int // its length
	closed  int // bytes in the closed blocks of this call
	budget  uint64
	calls   uint

	limit, spent uint64 // see [Allocator.Bounded]
	exceeded     bool

	header    Slice   // on the heap, for reflect to grow
	spare     []*List // by Type.index
	listBytes uintptr // in the lists that it lends
	listUse   uintptr // the most bytes that one of them has held recently
	listAge   int     // the number of calls that listUse covers
}

// Begin starts a call whose input has the given length, which may be an estimate. A limit
// other than zero bounds the bytes of its result, and requires [Allocator.Bounded].
func (a *Allocator) Begin(mode ownership.Mode, density *Density, input, limit int) {
	StoreIfChanged(&a.density, density)
	a.mode, a.input, a.limit, a.spent = mode, input, uint64(limit), 0
	a.budget = budgetPerByte*uint64(input) + minBudget
	if mode == ownership.Shared && density.likely() {
		a.openBlock(1, input)
	}
}

// End finishes a call that consumed the given number of bytes, and drops all references to
// its results.
func (a *Allocator) End(input int) {
	// Only one call in 16 updates the estimate, so that cores do not contend for it.
	if a.calls++; a.calls%16 == 1 && input > 0 && a.mode == ownership.Shared {
		a.density.learn(input, a.closed+a.used)
	}
	a.block, a.used, a.size, a.closed = nil, 0, 0, 0
	a.Release()
}

// Release replaces End for a call that only borrowed lists.
func (a *Allocator) Release() {
	if a.listBytes > smallBuffer {
		a.trimLists()
	}
}

// TryAlloc returns the address of n > 0 bytes in the open block, for the caller
// to fill, or nil if they do not fit. The caller may overwrite the rest of the block too.
func (a *Allocator) TryAlloc(n int) Pointer {
	if uint(n-1) >= uint(a.size-a.used) {
		return Pointer{}
	}
	a.used += n
	if CheckBounds {
		return bounded(a.block, uintptr(a.size)).rest(uintptr(a.used - n))
	}
	return Pointer{p: unsafe.Add(a.block, a.used-n)}
}

// TryAllocScalar is TryAlloc for a number of the given size, which it aligns.
func (a *Allocator) TryAllocScalar(size int) Pointer {
	start := (a.used + size - 1) & -size
	if start+size > a.size {
		return Pointer{}
	}
	a.used = start + size
	if CheckBounds {
		return bounded(a.block, uintptr(a.size)).part(uintptr(start), uintptr(size))
	}
	return Pointer{p: unsafe.Add(a.block, start)}
}

// Spare returns how many bytes are left in the open block.
func (a *Allocator) Spare() int { return a.size - a.used }

// AllocInNewBlock is TryAlloc in a new block. It returns nil if the bytes are to stay in
// the input, or are to get an allocation of their own. Rest is the length of the input
// that follows them.
func (a *Allocator) AllocInNewBlock(n, rest int) Pointer {
	if n == 0 || n > maxShared || a.mode != ownership.Shared {
		return Pointer{}
	}
	a.openBlock(n, rest)
	return a.TryAlloc(n)
}

// String returns input[start:end] as a string that the caller may keep.
func (a *Allocator) String(input string, start, end int) string {
	n := end - start
	switch {
	case n == 0:
		return ""
	case a.mode == ownership.Aliased:
		return input[start:end]
	case n <= 32 && start+32 <= len(input) && a.used+32 <= a.size:
		// Two moves and no branch on the length. The next value overwrites the excess.
		to, from := a.TryAlloc(n), StringData(input).Add(uintptr(start))
		Copy32(to, from)
		return StringAt(to, n)
	}
	return String(a.Copy(input[start:end], len(input)-end))
}

// Bytes returns input[start:end] as bytes that the caller may keep, never nil.
func (a *Allocator) Bytes(input string, start, end int) []byte {
	if a.mode == ownership.Aliased && end > start {
		return Bytes(input[start:end])
	}
	return a.Copy(input[start:end], len(input)-end)
}

// Copy returns a copy of s, never nil and without spare capacity. Rest is the
// length of the input still to be decoded.
func (a *Allocator) Copy(s string, rest int) []byte {
	to := a.TryAlloc(len(s))
	if to.IsNil() {
		if to = a.AllocInNewBlock(len(s), rest); to.IsNil() {
			a.Charge(uint64(len(s)))
			return Clone(Bytes(s))
		}
	}
	b := AsSlice[byte](to, len(s))
	copy(b, s)
	return b
}

// openBlock makes a block for n bytes and for what the rest of the input is
// likely to need, rounded up to what the allocator would take anyway. A rest
// that is not known is negative.
func (a *Allocator) openBlock(n, rest int) {
	a.Charge(uint64(a.used))
	var size int
	switch had := a.closed + a.used; {
	case had == 0:
		size = max(n, a.density.whole(a.input))
	case rest < 0:
		size = max(n+had/8, a.density.whole(a.input)-had)
	default: // in a stream, the rest includes later values
		size = n + a.density.share(min(rest, max(a.input, 2*had)))
	}
	var block []byte
	if size <= 256 {
		block = make([]byte, (size+15)&^15)
	} else {
		block = slices.Grow(block, min(size, blockSize))
	}
	a.closed += a.used
	a.block, a.used, a.size = unsafe.Pointer(unsafe.SliceData(block)), 0, cap(block)
	prefetchNext(a.block, a.size)
}
